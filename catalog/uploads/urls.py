from django.urls import path

from catalog.uploads import views

urlpatterns = [
    path("history/import", views.import_history, name="import_history"),
    path("history/import/<int:pk>", views.history_upload, name="history_upload"),
]
