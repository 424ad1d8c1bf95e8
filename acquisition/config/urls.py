from django.conf import settings
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from acquisition.config import error_pages, health

routes: list[URLPattern | URLResolver] = [
    path("", include("hits.urls")),
    path("", include("acquisition.campaigns.own_texts")),
    path("", RedirectView.as_view(pattern_name="home")),
    path("healthz", health.healthz),
    path("api/v1/", include("acquisition.api.urls")),
    path("admin/", include("acquisition.admin.urls")),
    path("admin/", admin.site.urls),
]
urlpatterns = [path(f"{settings.BASE_PATH[1:]}/", include(routes))] if settings.BASE_PATH else routes

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
