"""What goes to Prolific and what comes back. Money is in cents of the account's currency."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple, Self

_PLACEHOLDERS = "&".join(f"{name}={{{{%{name}%}}}}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
_NO_LIMIT = -1
UNPUBLISHED, ACTIVE, PAUSED, COMPLETED = "UNPUBLISHED", "ACTIVE", "PAUSED", "COMPLETED"
AWAITING_REVIEW, APPROVED, TIMED_OUT, SCREENED_OUT = "AWAITING REVIEW", "APPROVED", "TIMED-OUT", "SCREENED OUT"
_PAY_SCREENED = "FIXED_SCREEN_OUT_PAYMENT"


class ScreenOut(NamedTuple):
    """A study's one code that pays a fixed amount at once and frees the place. It pauses when its slots are used."""

    code: str
    cents: int
    slots: int

    def as_json(self) -> dict[str, Any]:
        terms = {"fixed_screen_out_reward": self.cents, "slots": self.slots}
        return _code(self.code, "FIXED_SCREENOUT", action=_PAY_SCREENED, **terms)


@dataclass(frozen=True)
class Draft:
    """A study to create. Countries and languages are Prolific's English names, such as "United Kingdom"."""

    name: str
    description: str
    url: str  # People arrive here with PROLIFIC_PID, STUDY_ID and SESSION_ID added.
    places: int
    minutes: int
    reward_cents: int
    completion_code: str  # Leaves the submission awaiting review.
    no_consent_code: str = ""  # Asks the person to return their submission.
    countries: Sequence[str] = ()
    languages: Sequence[str] = ()
    project: str = ""
    repeat: bool = False  # One person may take several places.
    late_code: str = ""  # With it the researcher hands in a submission that has timed out.
    screen_out: ScreenOut | None = None

    def as_json(self) -> dict[str, Any]:
        """Everything but the screeners, whose IDs have to be looked up."""
        codes = [_code(self.completion_code, "COMPLETED", action="MANUALLY_REVIEW")]
        if self.no_consent_code:
            reason = "Did not give consent"
            codes.append(_code(self.no_consent_code, "NO_CONSENT", action="REQUEST_RETURN", return_reason=reason))
        if self.late_code:
            codes.append(_code(self.late_code, "COMPLETED", action="MANUALLY_REVIEW") | {"actor": "researcher"})
        if self.screen_out:
            codes.append(self.screen_out.as_json())
        return {
            "name": self.name,
            "description": self.description,
            "external_study_url": self.url + ("&" if "?" in self.url else "?") + _PLACEHOLDERS,
            "prolific_id_option": "url_parameters",
            "total_available_places": self.places,
            "estimated_completion_time": self.minutes,
            "reward": self.reward_cents,
            "completion_codes": codes,
            "submissions_config": limits(_NO_LIMIT if self.repeat else 1, _NO_LIMIT),
            **({"project": self.project} if self.project else {}),
        }


def limits(visits: int, at_once: int) -> dict[str, int]:
    return {"max_submissions_per_participant": visits, "max_concurrent_submissions": at_once}


def _code(code: str, code_type: str, **action: object) -> dict[str, Any]:
    return {"code": code, "code_type": code_type, "actions": [action]}


@dataclass(frozen=True)
class Account:
    id: str
    name: str
    currency: str  # Empty if Prolific does not say.

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["id"], data.get("name") or "", data.get("currency_code") or "")


@dataclass(frozen=True)
class Study:
    id: str
    status: str  # Such as UNPUBLISHED, ACTIVE, PAUSED, AWAITING REVIEW or COMPLETED.
    places: int
    reward_cents: int
    currency: str  # That of its workspace. Empty if Prolific does not say.
    visits: int  # The places that one person may take; -1 is any number.
    at_once: int  # The most submissions that are reserved or active together.
    late_code: str
    auto_rejections: tuple[str, ...]  # The researcher's choice, which a change of the limits must repeat.
    codes: tuple[dict[str, Any], ...] = ()  # As Prolific gave them, since a change must repeat them all.

    @property
    def screen_out(self) -> ScreenOut | None:
        found = (
            ScreenOut(each["code"], int(action["fixed_screen_out_reward"]), int(action["slots"]))
            for each in self.codes
            for action in each["actions"]
            if action["action"] == _PAY_SCREENED
        )
        return next(found, None)

    def codes_with(self, screen_out: ScreenOut | None) -> list[dict[str, Any]]:
        others = [each for each in self.codes if all(a["action"] != _PAY_SCREENED for a in each["actions"])]
        return [*others, screen_out.as_json()] if screen_out else others

    @property
    def repeat(self) -> bool:
        return self.visits != 1

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        config = data.get("submissions_config") or {}
        ours = (
            each["code"]
            for each in data.get("completion_codes") or ()
            if each.get("actor") == "researcher" and [a["action"] for a in each["actions"]] == ["MANUALLY_REVIEW"]
        )
        return cls(
            data["id"],
            data["status"],
            int(data["total_available_places"]),
            int(data["reward"]),
            currency=data.get("currency_code") or "",
            visits=int(config.get("max_submissions_per_participant") or 1),
            at_once=int(config.get("max_concurrent_submissions") or _NO_LIMIT),
            late_code=next(ours, ""),
            auto_rejections=tuple(config.get("auto_rejection_categories") or ()),
            codes=tuple(data.get("completion_codes") or ()),
        )


@dataclass(frozen=True)
class Submission:
    id: str  # The SESSION_ID in the arrival URL.
    participant: str
    status: str  # Such as ACTIVE, AWAITING REVIEW, APPROVED, RETURNED or TIMED-OUT.
    code: str
    study_ids: tuple[str, ...]  # The study and, in a quota study, its parent. Rows of a list may have none.
    bonus_cents: tuple[Decimal, ...]  # Each bonus paid so far. Rows of a list may have none.
    started_at: datetime | None

    @property
    def live(self) -> bool:
        """The person has reserved a place, or is at work."""
        return self.status in ("RESERVED", "ACTIVE")

    @property
    def holds_a_place(self) -> bool:
        return not self.forfeited and self.status != SCREENED_OUT

    @property
    def handed_in(self) -> bool:
        """It has reached review, whatever became of it there."""
        if self.live or self.status == SCREENED_OUT:
            return False
        return self.holds_a_place or bool(self.code) or self.status == "REJECTED"

    @property
    def forfeited(self) -> bool:
        """It has ended without its reward, and its place is free again. One that timed out can still be paid."""
        return self.status in ("RETURNED", "TIMED-OUT", "REJECTED")

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Lists and single submissions use different names for the same things."""
        return cls(
            id=data["id"],
            participant=data.get("participant") or data.get("participant_id") or "",
            status=data["status"],
            code=data.get("entered_code") or data.get("study_code") or "",
            study_ids=tuple(filter(None, [data.get("study_id"), data.get("parent_study_id")])),
            bonus_cents=tuple(map(Decimal, data.get("bonus_payments") or ())),
            started_at=_time(data["started_at"]) if data.get("started_at") else None,
        )


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or UTC)


@dataclass(frozen=True)
class BonusBatch:
    """Bonuses that are prepared and not yet paid."""

    id: str
    amount_cents: Decimal | None  # What the workers get, if Prolific says.
    total_cents: Decimal  # With fees and VAT, which come in fractions of a cent.

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        amount = data.get("amount")
        return cls(data["id"], None if amount is None else Decimal(amount), Decimal(data["total_amount"]))


class Cost(NamedTuple):
    """A study's rewards, or its bonuses."""

    pay: Decimal  # What the workers get.
    total: Decimal  # With every fee and tax.

    @classmethod
    def from_json(cls, data: dict[str, Any] | None) -> "Cost":
        parts = {name: Decimal(part["amount"]) for name, part in (data or {}).items() if part and "amount" in part}
        return cls(parts.get("rewards", Decimal(0)), sum(parts.values(), Decimal(0)))
