from django.urls import path

from recommender.api import browsing, events, items, preferences, reactions, reference, users
from recommender.api.feed import FeedView
from recommender.api.health import HealthView
from recommender.api.insights import InsightsView
from recommender.api.order import OrderView
from recommender.api.takeout import TakeoutView

# Only one path holds an id, and nothing lies below it, so that no id can be taken for a name.
urlpatterns = [
    path("api/feed", FeedView.as_view()),
    path("api/events", events.EventsView.as_view()),
    path("api/takeout", TakeoutView.as_view()),
    path("api/items", items.ItemsView.as_view()),
    path("api/items/<path:id>", items.ItemView.as_view()),
    path("api/similar", browsing.SimilarView.as_view()),
    path("api/search", browsing.SearchView.as_view()),
    path("api/categories", browsing.CategoriesView.as_view()),
    path("api/sources", browsing.SourcesView.as_view()),
    path("api/verdict", reactions.VerdictView.as_view()),
    path("api/saved", reactions.SavedView.as_view()),
    path("api/mutes", preferences.MutesView.as_view()),
    path("api/preferences", preferences.PreferencesView.as_view()),
    path("api/user", users.UserView.as_view()),
    path("api/user/insights", InsightsView.as_view()),
    path("api/user/export", users.ExportView.as_view()),
    path("api/user/merge", users.MergeView.as_view()),
    path("api/user/close", users.ClosingView.as_view()),
    path("api/user/token", users.TokenView.as_view()),
    path("api/order", OrderView.as_view()),
    path("api/schema", reference.schema, name="api_schema"),
    path("api/docs", reference.docs, name="api_docs"),
    path("healthz", HealthView.as_view()),
]
