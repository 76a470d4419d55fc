from django.urls import path

from catalog.uploads import views

urlpatterns = [path("history/import", views.import_history, name="import_history")]
