from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.api.base import StudyRoutes
from acquisition.models import Campaign
from acquisition.release import publication as release_publication


class _PublicationSerializer(serializers.Serializer):
    url = serializers.CharField(allow_blank=True, required=False, help_text="Where the corpus will be published.")
    creators = serializers.ListField(child=serializers.CharField(), required=False, help_text="People's names.")
    organisations = serializers.ListField(child=serializers.CharField(), required=False)
    date_published = serializers.DateField(allow_null=True, required=False)
    licence = serializers.CharField(max_length=60, required=False, help_text="The campaign's `licence`.")
    licence_url = serializers.CharField(allow_blank=True, required=False, help_text="Used if Retold knows none.")
    source_credit = serializers.CharField(allow_blank=True, required=False, max_length=5000)
    ethics = serializers.CharField(allow_blank=True, required=False, max_length=5000)
    left_out_jobs = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Slugs of jobs to keep out of findings and release."
    )
    missing = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="What Croissant requires and is still blank."
    )


class CampaignRelease(StudyRoutes):
    model = Campaign

    @extend_schema(request=_PublicationSerializer, responses=_PublicationSerializer)
    @action(["get", "patch"], detail=True)
    def publication(self, request: Request, slug: str) -> Response:
        """The details that the card and croissant.json give about the corpus."""
        campaign = self.get_object()
        if request.method == "PATCH":
            given = self.valid(_PublicationSerializer, partial=True)
            campaign = release_publication.update(campaign, given, self.user)
        found = release_publication.details(campaign) | {"missing": release_publication.missing(campaign)}
        return Response(_PublicationSerializer(found).data)
