from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from accounts.views import create_admin
from recommender import views
from recommender.api.events import EventsView
from recommender.api.feed import FeedView
from recommender.api.health import HealthView
from recommender.api.items import ItemsView, ItemView
from recommender.api.order import OrderView

admin.site.site_header = admin.site.site_title = "semfeed"
admin.site.index_title = "Administration"
# One login form for everyone, so that its rate limit guards the admin too.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("api/feed", FeedView.as_view()),
    path("api/events", EventsView.as_view()),
    path("api/items", ItemsView.as_view()),
    path("api/items/<path:key>", ItemView.as_view()),
    path("api/order", OrderView.as_view()),
    path("healthz", HealthView.as_view()),
    path("", views.feed, name="feed"),
    path("open/<str:cursor>/<int:item_id>", views.open_item, name="open_item"),
    path("setup/<str:token>", create_admin, name="create_admin"),
    path("accounts/", include("allauth.account.urls")),
    path("admin/", admin.site.urls),
]
