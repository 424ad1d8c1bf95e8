"""What goes to Prolific and what comes back. Money is in cents of the account's currency."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

_PLACEHOLDERS = "&".join(f"{name}={{{{%{name}%}}}}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))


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

    def as_json(self) -> dict[str, Any]:
        """Everything but the screeners, whose IDs have to be looked up."""
        codes = [_code(self.completion_code, "COMPLETED", action="MANUALLY_REVIEW")]
        if self.no_consent_code:
            reason = "Did not give consent"
            codes.append(_code(self.no_consent_code, "NO_CONSENT", action="REQUEST_RETURN", return_reason=reason))
        return {
            "name": self.name,
            "description": self.description,
            "external_study_url": self.url + ("&" if "?" in self.url else "?") + _PLACEHOLDERS,
            "prolific_id_option": "url_parameters",
            "total_available_places": self.places,
            "estimated_completion_time": self.minutes,
            "reward": self.reward_cents,
            "completion_codes": codes,
            **({"project": self.project} if self.project else {}),
        }


def _code(code: str, code_type: str, **action: str) -> dict[str, Any]:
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

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["id"], data["status"], int(data["total_available_places"]), int(data["reward"]))


@dataclass(frozen=True)
class Submission:
    id: str  # The SESSION_ID in the arrival URL.
    participant: str
    status: str  # Such as ACTIVE, AWAITING REVIEW, APPROVED, RETURNED or TIMED-OUT.
    code: str
    study_ids: tuple[str, ...]  # The study and, in a quota study, its parent. Rows of a list may have none.
    bonus_cents: tuple[Decimal, ...]  # Each bonus paid so far. Rows of a list may have none.

    @property
    def forfeited(self) -> bool:
        """It has ended without its reward."""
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
        )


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
