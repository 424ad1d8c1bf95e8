"""Running a study on Prolific. All of it is for editors. A failure at Prolific is answered with 424."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.accounts import access
from acquisition.api.base import StudyRoutes
from acquisition.api.recruiting import PAYOUT, PayoutSerializer
from acquisition.models import Study
from acquisition.recruiting.prolific import autopilot as prolific_autopilot
from acquisition.recruiting.prolific import bonuses, remote_study
from acquisition.setup.serializers import FlagField, MoneyField, StrictSerializer
from hits.pay import autopilot_permission


class ProlificStudySerializer(serializers.Serializer):
    has_token = serializers.BooleanField(source="sealed_token")
    study_id = serializers.CharField()
    status = serializers.CharField(help_text="Prolific's, as last seen. Empty if there is no study there.")
    places = serializers.IntegerField()


class ProlificTokenSerializer(StrictSerializer):
    token = serializers.CharField(max_length=500, write_only=True)


class ProlificPlacesSerializer(StrictSerializer):
    places = serializers.IntegerField(min_value=1, max_value=100_000, help_text="In all, not how many more.")


def _names(help_text: str) -> serializers.ListField:
    name = serializers.CharField(max_length=100)
    return serializers.ListField(child=name, max_length=300, required=False, help_text=help_text)


class ProlificDraftSerializer(StrictSerializer):
    description = serializers.CharField(max_length=5000, help_text="People see this.")
    places = serializers.IntegerField(min_value=1, max_value=100_000, required=False, help_text="Default: places_now.")
    minutes = serializers.IntegerField(min_value=1, max_value=600, required=False, help_text="Default: a session's.")
    countries = _names("Such as United Kingdom.")
    languages = _names("In which people are fluent, such as English.")
    project = serializers.SlugField(max_length=64, required=False)


class ProlificPriceSerializer(StrictSerializer):
    price = MoneyField(help_text="Of all the study's places and screen-outs, with Prolific's fee and VAT.")
    autopilot_cap = MoneyField(read_only=True, allow_null=True, help_text="What publishing would also confirm.")


class ProlificSubmissionSerializer(serializers.Serializer):
    id = serializers.CharField(source="submission.id")
    participant = serializers.CharField(source="submission.participant")
    status = serializers.CharField(source="submission.status")
    code = serializers.CharField(source="submission.code")
    worker = serializers.CharField(source="worker.pseudonym", allow_null=True, help_text="Null if unknown or erased.")
    end = serializers.CharField(source="sitting.end", allow_null=True, help_text="How the session here ended.")
    approvable = serializers.BooleanField()
    late = serializers.BooleanField(help_text="Finished here, but timed out on Prolific.")
    undecided = serializers.BooleanField(help_text="Awaits review with no reward due here.")
    unpaid = serializers.BooleanField(help_text="Earned here, but ended on Prolific without the reward.")
    uncounted = serializers.BooleanField(help_text="Paid by Prolific, with no session here to account for it.")


class ProlificSubmissionsSerializer(serializers.Serializer):
    next = serializers.CharField(allow_null=True, help_text="Always null: all are in one answer.")
    results = ProlificSubmissionSerializer(many=True)


class ProlificApprovalSerializer(serializers.Serializer):
    approved = serializers.IntegerField()
    left = serializers.IntegerField(help_text="Call again while this is above 0.")


class ProlificBonusesSerializer(StrictSerializer):
    total = MoneyField(help_text="Of the next batch, without Prolific's fee.")
    people = serializers.IntegerField(read_only=True)


class BonusesReceivedSerializer(serializers.Serializer):
    worker = serializers.CharField()
    ordered = MoneyField(help_text="In this payout.")
    received = serializers.ListField(child=MoneyField(), help_text="Every bonus that they have had in this study.")


class AutopilotConfirmationSerializer(StrictSerializer):
    cap = MoneyField(help_text="The most that all places and bonuses may cost, with Prolific's fee and VAT.")
    at_once = serializers.IntegerField(
        min_value=1,
        max_value=autopilot_permission.MOST_AT_ONCE,
        default=autopilot_permission.AT_ONCE,
        help_text="People at work.",
    )
    bonuses = FlagField(default=True, help_text="Also pay the piece rates and bonuses that are due, within the cap.")


class AutopilotSerializer(serializers.Serializer):
    state = serializers.CharField(help_text=", ".join(prolific_autopilot.STATES))
    cap = MoneyField(allow_null=True)
    at_once = serializers.IntegerField()
    bonuses = serializers.BooleanField(help_text="The confirmation named bonuses, so it pays them.")
    bought = MoneyField(help_text="What places, screen-outs and bonuses cost so far: the used part of a cap.")
    to_review = serializers.IntegerField(help_text="Submissions that it leaves to a person.")
    looked_at = serializers.DateTimeField(allow_null=True)
    failing = serializers.BooleanField(help_text="The last step met `trouble`.")
    trouble = serializers.CharField()
    trouble_at = serializers.DateTimeField(allow_null=True)


def _study(study: Study, status: int = 200) -> Response:
    return Response(ProlificStudySerializer(remote_study.recruiter_of(study, with_study=False)).data, status=status)


def _pilot(study: Study) -> Response:
    recruiter = remote_study.recruiter_of(study, with_study=False)
    return Response(AutopilotSerializer(prolific_autopilot.state(recruiter)).data)


class ProlificRoutes(StudyRoutes):
    def get_object(self) -> Any:
        return self.study_as(access.EDITOR)

    @extend_schema(responses=ProlificStudySerializer)
    @action(["get"], detail=True, url_path="prolific")
    def prolific_study(self, request: Request, slug: str) -> Response:
        """The study on Prolific, as last seen. This does not call Prolific."""
        return _study(self.get_object())

    @extend_schema(request=None, responses=ProlificStudySerializer)
    @action(["post"], detail=True, url_path="prolific/refresh")
    def prolific_refresh(self, request: Request, slug: str) -> Response:
        """Read its status, places and reward from Prolific."""
        remote_study.refresh(study := self.get_object())
        return _study(study)

    @extend_schema(request=ProlificTokenSerializer, responses=ProlificStudySerializer)
    @action(["put"], detail=True, url_path="prolific/token")
    def prolific_token(self, request: Request, slug: str) -> Response:
        """Store an API token, if Prolific accepts it. It is never shown again."""
        remote_study.set_token(study := self.get_object(), self.valid(ProlificTokenSerializer)["token"], self.user)
        return _study(study)

    @extend_schema(request=None, responses={204: None, 200: OpenApiTypes.OBJECT})
    @prolific_token.mapping.delete
    def forget_prolific_token(self, request: Request, slug: str) -> Response:
        """Forget the token, which also ends the autopilot. Gives a `warning` if its places could not be paused."""
        warning = remote_study.forget_token(self.get_object(), self.user)
        return Response({"warning": warning}) if warning else Response(status=204)

    @extend_schema(request=ProlificDraftSerializer, responses={201: ProlificStudySerializer})
    @action(["post"], detail=True, url_path="prolific/draft")
    def prolific_draft(self, request: Request, slug: str) -> Response:
        """Create the study on Prolific. It costs nothing until it is published."""
        study, given = self.get_object(), self.valid(ProlificDraftSerializer)
        remote_study.create_draft(study, self.user, **remote_study.suggestions(study) | given)
        return _study(study, 201)

    @extend_schema(request=None, responses={204: None})
    @prolific_draft.mapping.delete
    def discard_prolific_draft(self, request: Request, slug: str) -> Response:
        """Forget a study that was never published."""
        remote_study.discard_draft(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(responses=ProlificPriceSerializer)
    @action(["get"], detail=True, url_path="prolific/price")
    def prolific_price(self, request: Request, slug: str) -> Response:
        """What publishing would cost."""
        recruiter = remote_study.refresh(study := self.get_object())
        price = remote_study.price(study, recruiter, recruiter.places)
        cap = remote_study.cap_on_publishing(study, recruiter)
        return Response(ProlificPriceSerializer({"price": price, "autopilot_cap": cap}).data)

    @extend_schema(request=ProlificPriceSerializer, responses=ProlificStudySerializer)
    @action(["post"], detail=True, url_path="prolific/publish")
    def prolific_publish(self, request: Request, slug: str) -> Response:
        """Spend `price` on Prolific. With the recruiter's `autopilot` on, this confirms it with the budget as cap."""
        remote_study.publish(study := self.get_object(), self.valid(ProlificPriceSerializer)["price"], self.user)
        return _study(study)

    @extend_schema(request=ProlificPlacesSerializer, responses=ProlificStudySerializer)
    @action(["post"], detail=True, url_path="prolific/places")
    def prolific_places(self, request: Request, slug: str) -> Response:
        """Set the places. On a published study this spends money, and restarts it if it has halted."""
        remote_study.set_places(study := self.get_object(), self.valid(ProlificPlacesSerializer)["places"], self.user)
        return _study(study)

    @extend_schema(request=None, responses=ProlificStudySerializer)
    @action(["post"], detail=True, url_path="prolific/pause")
    def prolific_pause(self, request: Request, slug: str) -> Response:
        """Pause an active study there. The autopilot does not undo this."""
        remote_study.pause(study := self.get_object(), self.user)
        return _study(study)

    @extend_schema(request=None, responses=ProlificStudySerializer)
    @action(["post"], detail=True, url_path="prolific/resume")
    def prolific_resume(self, request: Request, slug: str) -> Response:
        """Start a paused study, or offer returned places again."""
        remote_study.resume(study := self.get_object(), self.user)
        return _study(study)

    @extend_schema(request=None, responses=ProlificStudySerializer)
    @action(["post"], detail=True, url_path="prolific/stop")
    def prolific_stop(self, request: Request, slug: str) -> Response:
        """End recruiting there. Only more places start it again."""
        remote_study.stop(study := self.get_object(), self.user)
        return _study(study)

    @extend_schema(responses=ProlificSubmissionsSerializer)
    @action(["get"], detail=True, url_path="prolific/submissions")
    def prolific_submissions(self, request: Request, slug: str) -> Response:
        """Prolific's submissions, oldest first, each with its sitting here."""
        _, _, reviews = remote_study.review(self.get_object())
        return Response(ProlificSubmissionsSerializer({"next": None, "results": reviews}).data)

    @extend_schema(request=None, responses=ProlificApprovalSerializer)
    @action(["post"], detail=True, url_path="prolific/approve")
    def prolific_approve(self, request: Request, slug: str) -> Response:
        """Approve up to 50 finished sittings. Nobody is ever rejected."""
        approved, left = remote_study.approve(self.get_object(), self.user)
        return Response({"approved": approved, "left": left})

    @extend_schema(responses=ProlificBonusesSerializer)
    @action(["get"], detail=True, url_path="prolific/bonuses")
    def prolific_bonuses(self, request: Request, slug: str) -> Response:
        """The piece rates and bonuses that Prolific could pay next."""
        study = self.get_object()
        _, _, reviews = remote_study.review(study)
        due = bonuses.bonuses_due(study, reviews)
        return Response(ProlificBonusesSerializer({"total": due.total, "people": len(due.cents)}).data)

    @extend_schema(request=ProlificBonusesSerializer, responses={201: PayoutSerializer})
    @prolific_bonuses.mapping.post
    def pay_prolific_bonuses(self, request: Request, slug: str) -> Response:
        """Pay them, if `total` is still what is due."""
        payout = bonuses.pay_bonuses(self.get_object(), self.valid(ProlificBonusesSerializer)["total"], self.user)
        return Response(PayoutSerializer(payout).data, status=201)

    @extend_schema(responses=BonusesReceivedSerializer(many=True))
    @action(["get"], detail=True, url_path=f"{PAYOUT}/received", pagination_class=None)
    def payout_received(self, request: Request, slug: str, number: str) -> Response:
        """What Prolific has paid to the first 10 people of a payout, to settle one whose outcome is unknown."""
        study = self.get_object()
        found = bonuses.bonuses_received(study, get_object_or_404(study.payouts, pk=number))
        lines = [{"worker": line.worker.pseudonym, "ordered": line.pay, "received": had} for line, had in found]
        return Response(BonusesReceivedSerializer(lines, many=True).data)

    @extend_schema(responses=AutopilotSerializer)
    @action(["get"], detail=True, url_path="prolific/autopilot")
    def autopilot(self, request: Request, slug: str) -> Response:
        """What the autopilot is doing. This does not call Prolific."""
        return _pilot(self.get_object())

    @extend_schema(request=AutopilotConfirmationSerializer, responses=AutopilotSerializer)
    @autopilot.mapping.post
    def confirm_autopilot(self, request: Request, slug: str) -> Response:
        """Let it publish the study, buy places and pay bonuses, up to `cap`. Another call replaces the cap."""
        study = self.get_object()
        prolific_autopilot.confirm(study, user=self.user, **self.valid(AutopilotConfirmationSerializer))
        return _pilot(study)

    @extend_schema(request=None, responses={204: None})
    @autopilot.mapping.delete
    def switch_off_autopilot(self, request: Request, slug: str) -> Response:
        """The study on Prolific is then paused."""
        prolific_autopilot.switch_off(self.get_object(), self.user)
        return Response(status=204)
