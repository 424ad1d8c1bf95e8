"""A client for Prolific's API, written from its specification and not yet run against the live service.

Every amount given or returned is in cents. Every failure is a `ProlificError`.
"""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from hits.recruiting.prolific import names
from hits.recruiting.prolific.records import Account, BonusBatch, Cost, Draft, ScreenOut, Study, Submission, limits
from hits.recruiting.prolific.transport import OutcomeUnknown, ProlificError, Transport, failure

__all__ = ["API_URL", "MAX_BONUSES", "Draft", "OutcomeUnknown", "Prolific", "ProlificError"]

API_URL = "https://api.prolific.com/api/v1"
MAX_BONUSES = 200  # In one batch, as Prolific advises.

_SAMPLE_REWARD = 3000  # Large, and divisible by 3, so that rounding does not hide the rate.
_PAGE_SIZE = 100
_MAX_PAGES = 1000
_T = TypeVar("_T")


class Prolific:
    """`backoff` is the seconds to wait after each 429, for the calls that are safe to repeat."""

    def __init__(self, token: str, base_url: str, *, timeout: float = 15, backoff: Sequence[float] = (1, 2, 4)) -> None:
        self._transport = Transport(token, base_url, timeout, backoff)

    def check_token(self) -> Account:
        return self._ask("GET", "users/me/", Account.from_json)

    def rate(self, study_id: str = "") -> Fraction:
        """What one unit of reward costs with fees and VAT: in this study's workspace, or else for the account."""
        if study_id and (cost := self._cost(study_id, "rewards", projected=True)).pay:
            return Fraction(cost.total) / Fraction(cost.pay)
        body = {"reward": _SAMPLE_REWARD, "total_available_places": 1}
        total = self._ask("POST", "study-cost-calculator/", lambda data: Fraction(data["total_cost"]), json=body)
        return total / _SAMPLE_REWARD

    def bonuses_paid(self, study_id: str) -> Cost:
        """All of the study's bonuses so far, also those that were paid on Prolific's own site."""
        return self._cost(study_id, "bonuses", projected=False)

    def _cost(self, study_id: str, part: str, *, projected: bool) -> Cost:
        path, query = f"studies/{_checked(study_id)}/cost/", {"is_projected": str(projected).lower()}
        return self._ask("GET", path, lambda data: Cost.from_json(data.get(part)), params=query)

    def create_draft(self, draft: Draft) -> Study:
        """Costs nothing, and nobody sees it until it is published."""
        body = {**draft.as_json(), "filters": self.screeners(draft.countries, draft.languages)}
        return self._ask("POST", "studies/", Study.from_json, repeatable=False, json=body)

    def study(self, study_id: str) -> Study:
        return self._ask("GET", f"studies/{_checked(study_id)}/", Study.from_json)

    def publish(self, study_id: str) -> Study:
        """Commits the study's price from the account's balance."""
        return self._transition(study_id, "PUBLISH")

    def pause(self, study_id: str) -> Study:
        return self._transition(study_id, "PAUSE")

    def start(self, study_id: str) -> Study:
        """Resume a study that is paused or awaiting review."""
        return self._transition(study_id, "START")

    def stop(self, study_id: str) -> Study:
        """End recruiting. Only more places start it again."""
        return self._transition(study_id, "STOP")

    def change(
        self, study: Study, *, total: int | None = None, repeat: bool | None = None, at_once: int | None = None
    ) -> Study:
        """Set these values in one call, or in none if the study has them. A higher `total` also activates it."""
        body: dict[str, Any] = {} if total in (None, study.places) else {"total_available_places": total}
        visits = study.visits if repeat in (None, study.repeat) else -1 if repeat else 1
        wanted = limits(visits, study.at_once if at_once is None else at_once)
        if wanted != limits(study.visits, study.at_once):
            kept = {"auto_rejection_categories": list(study.auto_rejections)} if study.auto_rejections else {}
            body["submissions_config"] = wanted | kept  # Prolific turns off what is left out.
        return self._ask("PATCH", f"studies/{_checked(study.id)}/", Study.from_json, json=body) if body else study

    def add_places(self, study_id: str, *, total: int) -> Study:
        """Raise the places to `total`, so that asking twice adds them once. They can never go down."""
        body = {"total_available_places": total}
        return self._ask("PATCH", f"studies/{_checked(study_id)}/", Study.from_json, json=body)

    def set_minutes(self, study_id: str, minutes: int) -> Study:
        """Only a draft's estimate can change."""
        body = {"estimated_completion_time": minutes}
        return self._ask("PATCH", f"studies/{_checked(study_id)}/", Study.from_json, json=body)

    def set_screen_out(self, study: Study, screen_out: ScreenOut | None) -> Study:
        """Makes no call if the study has it. Once the study is published, the amount is fixed."""
        if screen_out == study.screen_out:
            return study
        body = {"completion_codes": study.codes_with(screen_out)}
        return self._ask("PATCH", f"studies/{_checked(study.id)}/", Study.from_json, json=body)

    def submission(self, submission_id: str) -> Submission:
        return self._ask("GET", f"submissions/{_checked(submission_id)}/", Submission.from_json)

    def submissions(self, study_id: str) -> list[Submission]:
        """All of a study's submissions, oldest first."""
        found: dict[str, Submission] = {}
        query = {"study": _checked(study_id), "page_size": _PAGE_SIZE, "ordering": "started_at"}
        # Pages are asked for by number. The reply's link is never requested: it could lead anywhere.
        for page in range(1, _MAX_PAGES + 1):
            try:
                rows, more = self._ask("GET", "submissions/", _read_page, params={**query, "page": page})
            except ProlificError as error:
                if error.status == 404 and page > 1:  # Past the last page.
                    return list(found.values())
                raise
            found.update((row.id, row) for row in rows)
            if not more:
                return list(found.values())
        raise ProlificError(f"The submissions run past {_MAX_PAGES} pages. Review them on Prolific instead.")

    def approve(self, submission_id: str) -> Submission:
        """Pays the reward, once however often it is called. Fails until the person has submitted."""
        path = f"submissions/{_checked(submission_id)}/transition/"
        return self._ask("POST", path, Submission.from_json, json={"action": "APPROVE"})

    def hand_in(self, submission_id: str, late_code: str) -> Submission:
        """Complete a submission for its participant, so that it awaits review. A second call is ignored."""
        path = f"submissions/{_checked(submission_id)}/transition/"
        return self._ask("POST", path, Submission.from_json, json={"action": "COMPLETE", "completion_code": late_code})

    def prepare_bonuses(self, study_id: str, cents: Mapping[str, int]) -> BonusBatch:
        """Price a batch of bonuses, given by participant or submission ID. This pays nothing."""
        if not 0 < len(cents) <= MAX_BONUSES:
            raise ProlificError(f"A batch holds 1 to {MAX_BONUSES} bonuses, and this one has {len(cents)}.")
        if any(type(amount) is not int or amount < 1 for amount in cents.values()):
            raise ProlificError("Each bonus must be a whole number of cents, and at least one.")
        # This is the one place where Prolific takes whole currency units.
        lines = [f"{_checked(who)},{amount // 100}.{amount % 100:02}" for who, amount in cents.items()]
        body = {"study_id": _checked(study_id), "csv_bonuses": "\n".join(lines)}
        batch = self._ask("POST", "submissions/bonus-payments/", BonusBatch.from_json, json=body)
        expected = sum(cents.values())
        if batch.amount_cents is not None and round(batch.amount_cents) != expected:
            raise ProlificError(
                f"Prolific prepared {batch.amount_cents} cents of bonuses instead of {expected}. "
                "Nothing was paid. Pay these bonuses on Prolific's own site."
            )
        return batch

    def pay_bonuses(self, batch_id: str) -> None:
        """Send the order once. Prolific pays again each time, so record the attempt before calling.

        After `OutcomeUnknown`, a person must compare `Submission.bonus_cents` with the batch, allowing
        Prolific some minutes. After any other `ProlificError`, nothing was paid. An order that is
        accepted is carried out later, and may yet fail.
        """
        self._transport.call("POST", f"bulk-bonus-payments/{_checked(batch_id)}/pay/", repeatable=False)

    def _transition(self, study_id: str, action: str) -> Study:
        path = f"studies/{_checked(study_id)}/transition/"
        return self._ask("POST", path, Study.from_json, repeatable=False, json={"action": action})

    def screeners(self, countries: Sequence[str], languages: Sequence[str]) -> list[dict[str, Any]]:
        """As a study has them. A name that Prolific does not know is an error."""
        wanted = {"current-country-of-residence": countries, "fluent-languages": languages}
        if not any(wanted.values()):
            return []
        choices = self._ask("GET", "filters/", lambda data: _read_choices(data, list(wanted)))
        chosen = {
            screener: dict.fromkeys(_choose(name, choices[screener], usual) for name in wanted[screener])
            for screener, usual in zip(wanted, (names.country, names.language), strict=True)
        }
        return [{"filter_id": screener, "selected_values": list(ids)} for screener, ids in chosen.items() if ids]

    def _ask(self, method: str, path: str, read: Callable[[Any], _T], *, repeatable: bool = True, **content: Any) -> _T:
        response = self._transport.call(method, path, repeatable=repeatable, **content)
        try:
            return read(response.json(parse_float=Decimal))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise failure("Prolific's reply was not in the expected form.", repeatable) from None


def _checked(identifier: str) -> str:
    """IDs come from arrival URLs, and go into paths and CSV lines."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", identifier):
        raise ProlificError("That is not a Prolific ID. Copy the ID from Prolific again.")
    return identifier


def _read_page(data: dict[str, Any]) -> tuple[list[Submission], bool]:
    rows = [Submission.from_json(row) for row in data["results"]]
    if "_links" not in data:
        return rows, bool(rows)
    return rows, bool((data["_links"].get("next") or {}).get("href"))


def _read_choices(data: dict[str, Any], screeners: list[str]) -> dict[str, dict[str, str]]:
    """For each screener, the ID of each choice by its name."""
    listed = {row["filter_id"]: row for row in data["results"]}
    return {
        screener: {name.casefold(): key for key, name in listed[screener]["choices"].items()} for screener in screeners
    }


def _choose(name: str, choices: dict[str, str], usual: Callable[[str], str]) -> str:
    wanted = name.strip().casefold()
    if wanted in choices:
        return choices[wanted]
    for theirs, key in choices.items():
        if usual(theirs).casefold() == usual(wanted).casefold():
            return key
    near = difflib.get_close_matches(wanted, choices, n=1)
    hint = f'Did you mean "{near[0].title()}"?' if near else "Use its full English name."
    raise ProlificError(f'Prolific has no country or language called "{name}". {hint}')
