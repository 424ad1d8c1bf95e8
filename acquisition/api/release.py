from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from acquisition import downloads, release
from acquisition.api.base import StudyRoutes
from acquisition.api.routing import routes
from acquisition.models import Campaign


class CampaignRelease(StudyRoutes):
    model = Campaign

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(["get"], detail=True, url_path="release.zip")
    def release_zip(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The publishable corpus: splits, votes, a dataset card and Croissant metadata."""
        campaign = self.get_object()
        return downloads.download(release.build(campaign), f"{campaign.slug}-release.zip")


urlpatterns = routes(CampaignRelease)
