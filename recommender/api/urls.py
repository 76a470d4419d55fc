from django.urls import path

from recommender.api.events import EventsView
from recommender.api.feed import FeedView
from recommender.api.health import HealthView
from recommender.api.items import ItemsView, ItemView
from recommender.api.order import OrderView

urlpatterns = [
    path("api/feed", FeedView.as_view()),
    path("api/events", EventsView.as_view()),
    path("api/items", ItemsView.as_view()),
    path("api/items/<path:key>", ItemView.as_view()),
    path("api/order", OrderView.as_view()),
    path("healthz", HealthView.as_view()),
]
