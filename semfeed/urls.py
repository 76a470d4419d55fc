from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.urls import include, path

from accounts.views import create_admin
from semfeed.metrics import metrics

admin.site.site_header = admin.site.site_title = "semfeed"
admin.site.index_title = "Administration"
admin.site.unregister(EmailAddress)  # an account's email is edited on the user
# One login form for everyone, so that its rate limit guards the admin too.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("", include("recommender.api.urls")),
    path("", include("recommender.views.urls")),
    path("", include("recommender.editorial.urls")),
    path("", include("catalog.uploads.urls")),
    path("metrics", metrics),
    path("setup/<str:token>", create_admin, name="create_admin"),
    path("accounts/", include("allauth.account.urls")),
    path("admin/", admin.site.urls),
]
