from django.urls import path

from recommender.editorial.views import compare

urlpatterns = [path("compare/<slug:token>", compare, name="compare")]
