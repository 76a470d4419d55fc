from django.urls import path
from django.views.generic import TemplateView

from recommender.views import (
    account,
    assets,
    feed,
    history,
    insights,
    items,
    lists,
    reactions,
    steering,
)

# Cards spell out the addresses of items, since reversing them would take most of a page's time.
urlpatterns = [
    path("", feed.feed, name="feed"),
    path("open/<int:item_id>", items.open_item, name="open_item"),
    path("open/<str:cursor>/<int:item_id>", items.open_item, name="open_item"),
    path("item/<int:item_id>", items.item_page, name="item"),
    path("item/<int:item_id>/react", reactions.react, name="react"),
    path("item/<int:item_id>/played", items.played, name="played"),
    path("search", lists.search, name="search"),
    path("saved", lists.saved, name="saved"),
    path("dial", steering.dial, name="dial"),
    path("filters", steering.filters, name="filters"),
    path("interests", steering.interests, name="interests"),
    path("history", history.history, name="history"),
    path("history/<int:event_id>/remove", history.remove, name="remove_event"),
    path("history/clear", history.clear, name="clear_history"),
    path("history/pause", history.pause, name="pause_history"),
    path("insights", insights.insights, name="insights"),
    path("settings", account.settings_page, name="settings"),
    path("settings/unmute", account.unmute, name="unmute"),
    path("settings/theme", account.theme, name="theme"),
    path("settings/token", account.token, name="token"),
    path("settings/export", account.export, name="export_data"),
    path("settings/delete", account.delete, name="delete_account"),
    path("assets/<str:version>/<str:name>", assets.serve, name="asset"),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain")),
]
