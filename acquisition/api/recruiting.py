"""Recruiting and paying, for campaigns and jobs alike. Only editors may read platform ids and personal links."""

from typing import Any

from django.db import models
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.accounts import access
from acquisition.api.base import WORKER, StudyRoutes
from acquisition.recruiting import erasure, payments, ways_in
from acquisition.recruiting.prolific import terms
from acquisition.setup.serializers import FlagField, MoneyField, StrictSerializer
from hits.models import Invitation, Payout, Recruiter
from hits.recruiting import platforms

_CSV: Any = {(200, "text/csv"): OpenApiTypes.STR}
PAYOUT = r"payouts/(?P<number>[0-9]{1,18})"


class InviteSerializer(StrictSerializer):
    count = serializers.IntegerField(min_value=0, max_value=ways_in.MOST_INVITATIONS, default=0)
    labels = serializers.ListField(child=serializers.CharField(max_length=128), default=list)


class _RevocationSerializer(StrictSerializer):
    urls = serializers.ListField(child=serializers.CharField(max_length=2000), max_length=ways_in.MOST_INVITATIONS)


class InvitationSerializer(serializers.ModelSerializer):
    url = serializers.CharField()

    class Meta:
        model = Invitation
        fields = ("label", "url")


class RecruiterSerializer(StrictSerializer, serializers.ModelSerializer):
    serializer_field_mapping = {**serializers.ModelSerializer.serializer_field_mapping, models.BooleanField: FlagField}

    reward = MoneyField(required=False)
    screen_out_reward = MoneyField(required=False, help_text="For someone whom a question screens out.")
    study_url = serializers.SerializerMethodField(help_text="The address to give the platform.")
    places_now = serializers.SerializerMethodField(help_text="The further sessions that the work supports now.")

    class Meta:
        model = Recruiter
        fields = ("platform", *ways_in.RECRUITER_FIELDS, "study_url", "places_now")
        extra_kwargs = {"id_parameter": {"required": False}}

    def get_study_url(self, recruiter: Recruiter) -> str:
        return platforms.study_url(recruiter)

    def get_places_now(self, recruiter: Recruiter) -> int:
        return ways_in.places(recruiter.pool, recruiter).now


class PaySerializer(serializers.Serializer):
    piece_rates = MoneyField()
    rewards = MoneyField()
    bonuses = MoneyField()
    tokens = MoneyField(help_text="Calls to machine writers that have prices.")
    fees = MoneyField()
    spent = MoneyField(help_text="The sum of the five above.")
    reserved = MoneyField()
    left = MoneyField(allow_null=True)
    paid = MoneyField()
    due = MoneyField(help_text="The total of a payout made now.")
    to_approve = MoneyField(help_text="Rewards that are paid by approving them on Prolific. No payout takes them.")
    median_hourly = MoneyField(allow_null=True)
    reward_hourly = MoneyField(allow_null=True, help_text="On Prolific: the reward alone, over the median session.")
    underpaid = serializers.BooleanField(help_text="That, or else the median, is under Prolific's minimum.")


class PayoutSerializer(serializers.ModelSerializer):
    total = MoneyField()
    state = serializers.CharField(help_text=", ".join(Payout.State.values))

    class Meta:
        model = Payout
        fields = ("id", "state", "total", "through_prolific", "created_at")


class SettlementSerializer(StrictSerializer):
    paid = FlagField(help_text="False makes its amounts due again.")


class BonusSerializer(StrictSerializer):
    amount = MoneyField()


class RecruitingRoutes(StudyRoutes):
    @extend_schema(request=InviteSerializer, responses={201: InvitationSerializer(many=True)})
    @action(["post"], detail=True, pagination_class=None)
    def invitations(self, request: Request, slug: str) -> Response:
        """Make single-person links: one for each label, and `count` more without one."""
        study, given = self.get_object(), self.valid(InviteSerializer)
        made = ways_in.invite(study, given["labels"] + [""] * given["count"], self.user)
        return Response(InvitationSerializer(made, many=True).data, status=201)

    @extend_schema(request=_RevocationSerializer, responses=OpenApiTypes.OBJECT)
    @action(["post"], detail=True, url_path="invitations/revoke")
    def revoke_invitations(self, request: Request, slug: str) -> Response:
        """End those of these links that nobody has used. Answers with the number `revoked`."""
        study, urls = self.get_object(), self.valid(_RevocationSerializer)["urls"]
        keys = [url.rstrip("/").rpartition("/")[2] for url in urls]
        ids = list(study.invitations.filter(key__in=keys).values_list("id", flat=True))
        return Response({"revoked": ways_in.revoke(study, ids, self.user)})

    @extend_schema(responses=_CSV)
    @action(["get"], detail=True, url_path="invitations.csv")
    def invitations_file(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Every invitation link, and whether it has been used."""
        return ways_in.invitations_file(self.study_as(access.EDITOR))

    @extend_schema(responses=RecruiterSerializer)
    @action(["get"], detail=True)
    def recruiter(self, request: Request, slug: str) -> Response:
        """The platform's settings."""
        if not (recruiter := ways_in.recruiter_of(self.study_as(access.EDITOR))):
            raise Http404("No platform is set up. PUT one here.")
        return Response(RecruiterSerializer(recruiter).data)

    @extend_schema(request=RecruiterSerializer, responses=RecruiterSerializer)
    @recruiter.mapping.put
    def set_recruiter(self, request: Request, slug: str) -> Response:
        """Set up a platform. Fields left out keep their values, or take those of the platform's preset."""
        recruiter, warning = terms.set_recruiter(self.get_object(), self.valid(RecruiterSerializer), self.user)
        return Response({**RecruiterSerializer(recruiter).data, **({"warning": warning} if warning else {})})

    @extend_schema(responses=PaySerializer)
    @action(["get"], detail=True)
    def pay(self, request: Request, slug: str) -> Response:
        """Where the money is, and the median hourly pay."""
        return Response(PaySerializer(payments.summary(self.get_object())).data)

    @extend_schema(responses=PayoutSerializer(many=True))
    @action(["get"], detail=True)
    def payouts(self, request: Request, slug: str) -> Response:
        """The payouts so far."""
        return self.page(self.get_object().payouts.all(), PayoutSerializer)

    @extend_schema(request=None, responses={201: PayoutSerializer})
    @payouts.mapping.post
    def make_payout(self, request: Request, slug: str) -> Response:
        """Set aside all that is due, in whole cents."""
        return Response(PayoutSerializer(payments.make_payout(self.get_object(), self.user)).data, status=201)

    @extend_schema(responses=_CSV)
    @action(["get"], detail=True, url_path=f"{PAYOUT}/payout.csv")
    def payout_file(self, request: Request, slug: str, number: str) -> StreamingHttpResponse:
        """One line for each worker, with their platform id."""
        study = self.study_as(access.EDITOR)
        return payments.payout_file(study, get_object_or_404(study.payouts, pk=number))

    @extend_schema(request=SettlementSerializer, responses=PayoutSerializer)
    @action(["post"], detail=True, url_path=f"{PAYOUT}/settle")
    def settle(self, request: Request, slug: str, number: str) -> Response:
        """Mark a payout as paid or as not paid."""
        payout = get_object_or_404(self.get_object().payouts, pk=number)
        return Response(PayoutSerializer(payments.settle(payout, self.user, **self.valid(SettlementSerializer))).data)

    @extend_schema(request=BonusSerializer, responses={204: None})
    @action(["post"], detail=True, url_path=f"{WORKER}/bonus")
    def bonus(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Grant a bonus. Each call grants another."""
        study = self.get_object()
        worker = get_object_or_404(study.workers, pseudonym=pseudonym)
        payments.grant_bonus(study, worker, self.valid(BonusSerializer)["amount"], self.user)
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True, url_path=f"{WORKER}/erase")
    def erase(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Blank a person's id, answers and text, for good. Totals stay as they are."""
        study = self.get_object()
        erasure.erase(study, get_object_or_404(study.workers, pseudonym=pseudonym), self.user)
        return Response(status=204)
