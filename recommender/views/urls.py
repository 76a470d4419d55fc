from django.urls import path

from recommender.views import feed

urlpatterns = [
    path("", feed.feed, name="feed"),
    path("open/<str:cursor>/<int:item_id>", feed.open_item, name="open_item"),
]
