from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from acquisition.api.campaigns import CampaignFiles, CampaignViewSet
from acquisition.api.routing import routes

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    *routes(CampaignViewSet, CampaignFiles),
    path("", include("acquisition.api.setup")),
    path("", include("acquisition.api.reports")),
    path("", include("acquisition.api.steering")),
    path("", include("acquisition.api.recruiting")),
    path("", include("acquisition.api.prolific")),
    path("", include("acquisition.api.release")),
    path("", include("acquisition.api.jobs")),
    path("", include("acquisition.api.notifications")),
    path("", include("acquisition.api.machines")),
    path("", include("acquisition.api.restores")),
]
