"""A stand-in for Prolific on a loopback port, written from its API specification.

Besides the API it has two pages for a browser: `take_url(study)` takes a place and redirects to the study,
and `completion_url` receives the completion code. Its state is in `studies`, `submissions` and `batches`.
"""

import html
import itertools
import json
import math
import pickle
import re
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from http.cookies import SimpleCookie
from urllib.parse import parse_qsl, urlsplit

from django.utils import timezone

from tests.support.loopback import serving

TOKEN = "stand-in-token-0123456789"
SCREENERS = {
    "current-country-of-residence": {"0": "United Kingdom", "1": "United States"},
    "fluent-languages": {"9": "Burmese", "19": "English"},
}
_REQUIRED = [
    *("name", "description", "external_study_url", "prolific_id_option"),
    *("total_available_places", "estimated_completion_time", "reward"),
]
_TRANSITIONS = {
    ("UNPUBLISHED", "PUBLISH"): "ACTIVE",
    ("ACTIVE", "PAUSE"): "PAUSED",
    ("PAUSED", "START"): "ACTIVE",
    ("AWAITING REVIEW", "START"): "ACTIVE",  # to refill returned places
    ("ACTIVE", "STOP"): "AWAITING REVIEW",
    ("PAUSED", "STOP"): "AWAITING REVIEW",
}
_LIVE, _PLACE_FREED = ("RESERVED", "ACTIVE"), ("RETURNED", "TIMED-OUT", "REJECTED", "SCREENED OUT")
_PAY_SCREENED = "FIXED_SCREEN_OUT_PAYMENT"
_REVIEW_PERIOD = timedelta(days=21)
_LIMITS = {"max_submissions_per_participant": 1, "max_concurrent_submissions": -1}


class Refusal(Exception):
    """Its arguments are the status and the detail."""


@dataclass
class _Fault:
    path: str
    outcome: object
    times: int
    after_acting: bool


def _error(status, detail):
    return _json(status, {"error": {"status": status, "title": "Error", "detail": detail}})


def _json(status, data):
    return (
        status,
        {"Content-Type": "application/json"},
        json.dumps(data, default=float),
    )


def _screen_out(study):
    """The action that pays those who are screened out, or nothing. It refuses what the guide to screening rules out."""
    found = [a for code in study.get("completion_codes", []) for a in code["actions"] if a["action"] == _PAY_SCREENED]
    if len(found) > 1 or any(not 14 <= a["fixed_screen_out_reward"] < study["reward"] or a["slots"] < 1 for a in found):
        raise Refusal(400, {"completion_codes": ["One screen-out code, with slots, from 0.14 to below the reward."]})
    return found[0] if found else {}


def _find(table, key):
    if key not in table:
        raise Refusal(404, "Not found.")
    return table[key]


class StandIn:
    def __init__(self, file=None):
        """With a `file` (a Path), its state outlives the process: a new stand-in takes up where the last one died."""
        self.token = TOKEN
        self.studies, self.submissions, self.batches = {}, {}, {}
        self.requests = []  # (method, path) of each API call.
        self.largest_page = 20
        self.link_origin = None  # Where paging links point, if not here.
        self.currency = "USD"  # Of the workspace. The account itself always says USD.
        self.fee = self.account_fee = Fraction(1, 3)  # Of the workspace; and of the account, which the calculator uses.
        self.vat = 0  # On the fee.
        self.funds = None  # In cents, for all places with their fee. None is plenty.
        self.bonuses_fail = False  # Orders are accepted, and nothing is paid.
        self._stopped = set()
        self._faults = []
        self._file = file
        if file and file.exists():
            self.studies, self.submissions, self.batches, self._stopped = pickle.loads(file.read_bytes())  # noqa: S301
        self._numbers = itertools.count(len(self.studies) + 2 * len(self.submissions) + len(self.batches))
        self._lock, self._closing, self._stack = threading.RLock(), threading.Event(), ExitStack()

    def __enter__(self):
        self.url = self._stack.enter_context(serving(self._respond))
        self.api_url = f"{self.url}/api/v1"
        self.completion_url = f"{self.url}/submissions/complete"
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._stack.close()

    def fail(self, path, outcome, times=1, after_acting=False):
        """Spoil the next calls whose URL holds `path`, either before or after they take effect.

        `outcome` is an HTTP status, "timeout", "hang up" or a whole `(status, headers, text)`.
        """
        self._faults.append(_Fault(path, outcome, times, after_acting))

    def take_url(self, study_id):
        return f"{self.url}/take/{study_id}"

    def free_places(self, study_id):
        """How many people could take a place just now."""
        study, rows = _find(self.studies, study_id), self._submissions_of(study_id)
        free = study["total_available_places"] - self._taken(study_id)
        if (at_once := study["submissions_config"]["max_concurrent_submissions"]) != -1:
            free = min(free, at_once - sum(row["status"] in _LIVE for row in rows))
        return max(free, 0) if study["status"] == "ACTIVE" else 0

    def may_return(self, study_id, participant):
        """Whether this person may take a further place, if one is free."""
        theirs = [row for row in self._submissions_of(study_id) if row["participant"] == participant]
        most = self.studies[study_id]["submissions_config"]["max_submissions_per_participant"]
        return (most == -1 or len(theirs) < most) and not any(row["status"] in _LIVE for row in theirs)

    def arrive(self, study_id, participant=None):
        """The address that a new or a known participant is sent to, or None if there is no place for them."""
        try:
            return self.take_place(study_id, participant)["url"]
        except Refusal:
            return None

    def submission_at(self, address):
        """The submission that an address from `arrive` belongs to."""
        return next(row for row in reversed(self.submissions.values()) if row["url"] == address)

    def take_place(self, study_id, participant=None):
        """A new or a known participant takes a place. Returns their submission, whose `url` leads to the study."""
        study = _find(self.studies, study_id)
        if not self.free_places(study_id):
            raise Refusal(400, "This study has no free place.")
        if participant and not self.may_return(study_id, participant):
            raise Refusal(400, "You have taken part in this study.")
        session, participant = self._new_id(), participant or self._new_id()
        url = study["external_study_url"]
        for name, value in {"PROLIFIC_PID": participant, "STUDY_ID": study_id, "SESSION_ID": session}.items():
            url = url.replace("{{%" + name + "%}}", value)
        self.submissions[session] = {
            "id": session,
            "participant": participant,
            "study_id": study_id,
            "status": "ACTIVE",
            "entered_code": None,
            "started_at": timezone.now().isoformat(),
            "bonus_payments": [],
            "url": url,
        }
        self._store()
        return self.submissions[session]

    def complete(self, submission_id, code):
        """The participant hands in a code. Any code leaves it for review: REQUEST_RETURN only asks for a return."""
        submission = _find(self.submissions, submission_id)
        if submission["status"] == "ACTIVE":
            codes = self.studies[submission["study_id"]].get("completion_codes", [])
            actions = {action["action"] for c in codes if c["code"] == code for action in c["actions"]}
            submission.update(entered_code=code, return_requested="REQUEST_RETURN" in actions)
            study = self.studies[submission["study_id"]]
            screened = _PAY_SCREENED in actions and self._slots_left(study) > 0
            self._move(submission, "SCREENED OUT" if screened else "AWAITING REVIEW")
            if screened and not self._slots_left(study) and study["status"] == "ACTIVE":
                study["status"] = "PAUSED"
        return submission

    def _slots_left(self, study):
        used = sum(row["status"] == "SCREENED OUT" for row in self._submissions_of(study["id"]))
        return _screen_out(study).get("slots", math.inf) - used

    def give_back(self, submission_id):
        """The participant returns their submission, which frees its place."""
        return self._move(self.submissions[submission_id], "RETURNED")

    def reject(self, submission_id):
        """As a researcher does on Prolific's own site."""
        return self._move(self.submissions[submission_id], "REJECTED")

    def pay_bonus(self, submission_id, cents):
        """As a researcher does on Prolific's own site."""
        self.submissions[submission_id]["bonus_payments"].append(cents)
        self._store()

    def time_out(self, submission_id):
        """Its place is freed, though the participant may still be at work in the study."""
        return self._move(self.submissions[submission_id], "TIMED-OUT")

    def raise_reward(self, study_id, cents):
        """As a researcher does on Prolific's own site."""
        self.studies[study_id]["reward"] = cents
        self._store()

    def paid(self, study_id):
        """The rewards paid so far, in cents and without the fee. A raised reward goes to earlier submissions too."""
        return sum(self._payments(study_id)["rewards"])

    def charged(self, study_id):
        """All that the study has cost so far, as a Decimal such as 5.3333: rewards, bonuses, the fee and VAT."""
        payments = itertools.chain(*self._payments(study_id).values())
        return Decimal(sum(map(self._with_fee, payments))) / 100

    def _payments(self, study_id):
        self._approve_overdue()
        rows, reward = self._submissions_of(study_id), self.studies[study_id]["reward"]
        amounts = {
            "APPROVED": reward,
            "SCREENED OUT": _screen_out(self.studies[study_id]).get("fixed_screen_out_reward"),
        }
        return {
            "rewards": [amounts[row["status"]] for row in rows if row["status"] in amounts],
            "bonuses": [cents for row in rows for cents in row["bonus_payments"]],
        }

    def _fee_and_tax(self, cents, fee=None):
        """Of one payment, to a hundredth of a cent: Prolific's example has 283.34 for two bonuses of 425."""
        exact = cents * Fraction(self.fee if fee is None else fee)
        return [Decimal(round(part * 100)) / 100 for part in (exact, exact * Fraction(self.vat))]

    def _with_fee(self, cents, fee=None):
        return cents + sum(self._fee_and_tax(cents, fee))

    def _approve_overdue(self):
        overdue = (timezone.now() - _REVIEW_PERIOD).timestamp()
        for row in self.submissions.values():
            if row["status"] == "AWAITING REVIEW" and row.get("moved_at", math.inf) <= overdue:
                self._move(row, "APPROVED")

    def _move(self, submission, status):
        study = self.studies[submission["study_id"]]
        was_full = study["status"] == "AWAITING REVIEW" and study["id"] not in self._stopped
        if was_full and submission["status"] == "AWAITING REVIEW" and status in ("RETURNED", "REJECTED"):
            study["status"] = "PAUSED"  # By itself, says the help article "Pausing & stopping a study".
        submission.update(status=status, moved_at=timezone.now().timestamp())
        self._settle(study)
        self._store()
        return submission

    def _new_id(self):
        return f"{(0xABC << 84) + next(self._numbers):024x}"

    def _store(self):
        if self._file:
            new = self._file.with_suffix(".new")
            new.write_bytes(pickle.dumps((self.studies, self.submissions, self.batches, self._stopped)))
            new.replace(self._file)

    def _taken(self, study_id):
        return sum(row["status"] not in _PLACE_FREED for row in self._submissions_of(study_id))

    def _settle(self, study):
        """A study whose places are all handed in awaits review, and is complete when no submission does."""
        statuses = {row["status"] for row in self._submissions_of(study["id"])}
        full = self._taken(study["id"]) >= study["total_available_places"] and statuses.isdisjoint(_LIVE)
        if study["status"] in ("AWAITING REVIEW", "COMPLETED") or (full and study["status"] in ("ACTIVE", "PAUSED")):
            study["status"] = "COMPLETED" if statuses.isdisjoint([*_LIVE, "AWAITING REVIEW"]) else "AWAITING REVIEW"

    def _require_funds(self, study, places):
        if self.funds is not None and self._with_fee(study["reward"]) * places > self.funds:
            raise Refusal(400, "Your workspace has insufficient funds.")

    def _respond(self, method, target, headers, body):
        with self._lock:
            fault = next((f for f in self._faults if f.times and f.path in target), None)
            if target.startswith("/api/"):
                self.requests.append((method, urlsplit(target).path.removeprefix("/api/v1/")))
            if fault is None or fault.after_acting:
                try:
                    reply = self._route(method, urlsplit(target), headers, body)
                except Refusal as refusal:
                    reply = _error(*refusal.args)
                if method != "GET":
                    self._store()
            if fault is None:
                return reply
            fault.times -= 1
        if fault.outcome == "timeout":
            self._closing.wait(120)
        if fault.outcome in ("timeout", "hang up"):
            return None
        return _error(fault.outcome, "Injected fault.") if isinstance(fault.outcome, int) else fault.outcome

    def _route(self, method, url, headers, body):
        data = json.loads(body) if body else dict(parse_qsl(url.query))
        if url.path.startswith("/take/"):
            submission = self.take_place(url.path.removeprefix("/take/"))
            cookie = f"prolific_submission={submission['id']}; Path=/submissions"
            return 302, {"Location": submission["url"], "Set-Cookie": cookie}, ""
        if url.path == "/submissions/complete":
            return self._completion_page(SimpleCookie(headers.get("Cookie", "")), data.get("cc", ""))
        if headers.get("Authorization") != f"Token {self.token}":
            raise Refusal(401, "Invalid token.")
        self._approve_overdue()
        for route, (status, view) in self._api().items():
            if match := re.fullmatch(route, f"{method} {url.path.removeprefix('/api/v1/')}"):
                return _json(status, view(data, *match.groups()))
        raise Refusal(404, "Not found.")

    def _api(self):
        filters = [{"filter_id": key, "type": "select", "choices": value} for key, value in SCREENERS.items()]
        filters.append({"filter_id": "approval_rate", "type": "range"})
        return {
            "GET users/me/": (200, lambda _: {"id": "0" * 24, "name": "Researcher", "currency_code": "USD"}),
            "GET filters/": (200, lambda _: {"results": filters}),
            "POST study-cost-calculator/": (200, self._price),
            "POST studies/": (201, self._create_study),
            r"GET studies/(\w+)/": (200, lambda _, key: _find(self.studies, key)),
            r"GET studies/(\w+)/cost/": (200, self._cost),
            r"PATCH studies/(\w+)/": (200, self._change_study),
            r"POST studies/(\w+)/transition/": (200, self._move_study),
            "GET submissions/": (200, self._list_submissions),
            r"GET submissions/(\w+)/": (200, lambda _, key: _find(self.submissions, key)),
            r"POST submissions/(\w+)/transition/": (200, self._move_submission),
            "POST submissions/bonus-payments/": (201, self._prepare_bonuses),
            r"POST bulk-bonus-payments/(\w+)/pay/": (202, self._pay_bonuses),
        }

    def _completion_page(self, cookies, code):
        cookie = cookies.get("prolific_submission")
        status = self.complete(cookie and cookie.value, code)["status"]
        page = (
            '<!doctype html><html lang="en"><title>Stand-in</title><main><h1>Submission received</h1>'
            f'<p id="code">{html.escape(code)}</p><p id="status">{status}</p></main></html>'
        )
        return 200, {"Content-Type": "text/html; charset=utf-8"}, page

    def _submissions_of(self, study_id):
        return [row for row in self.submissions.values() if row["study_id"] == study_id]

    def _price(self, data):
        return {"total_cost": self._with_fee(data["reward"], self.account_fee) * data["total_available_places"]}

    def _cost(self, query, key):
        study = _find(self.studies, key)
        payments = self._payments(key)
        if query.get("is_projected") == "true":
            payments["rewards"] = [study["reward"]] * study["total_available_places"]
        return {name: self._breakdown(each, study["currency_code"]) for name, each in payments.items()}

    def _breakdown(self, payments, currency):
        extras = [self._fee_and_tax(cents) for cents in payments]
        sums = {"rewards": sum(payments), "fees": sum(fee for fee, _ in extras), "tax": sum(tax for _, tax in extras)}
        return {name: {"amount": amount, "currency": currency} for name, amount in sums.items()}

    def _create_study(self, data):
        if absent := [name for name in _REQUIRED if not data.get(name)]:
            raise Refusal(400, {name: ["This field is required."] for name in absent})
        if data["reward"] * 60 < 800 * data["estimated_completion_time"]:
            raise Refusal(400, {"reward": ["The minimum is 8.00 an hour."]})
        codes = [entry["code"] for entry in data.get("completion_codes", [])]
        if len(set(codes)) < len(codes):
            raise Refusal(400, {"completion_codes": ["Codes must be unique."]})
        _screen_out(data)
        for screener in data.get("filters", []):
            if not set(screener["selected_values"]) <= set(SCREENERS.get(screener["filter_id"], ())):
                raise Refusal(400, {"filters": ["Unknown choice."]})
        key = self._new_id()
        own = {"id": key, "status": "UNPUBLISHED", "currency_code": self.currency}
        self.studies[key] = data | own | {"submissions_config": _LIMITS | data.get("submissions_config", {})}
        return self.studies[key]

    def _change_study(self, data, key):
        study = _find(self.studies, key)
        before = study["total_available_places"]
        places = data.get("total_available_places", before)
        limits = [data.get("submissions_config", {}).get(name, -1) for name in _LIMITS]
        if any(limit != -1 and limit < 1 for limit in limits):
            raise Refusal(400, {"submissions_config": ["A limit is -1, or at least 1."]})
        if study["status"] != "UNPUBLISHED" and places < before:
            raise Refusal(400, {"total_available_places": ["Places can only go up."]})
        self._change_terms(study, data)
        if study["status"] != "UNPUBLISHED" and places > before:
            self._require_funds(study, places)
            self._stopped.discard(key)
            study["status"] = "ACTIVE"
        study["total_available_places"] = places
        if "submissions_config" in data:  # What it leaves out is turned off, `auto_rejection_categories` too.
            study["submissions_config"] = _LIMITS | data["submissions_config"]
        return study

    def _change_terms(self, study, data):
        """That a published study takes more slots by this call is assumed: the specification does not say."""
        new = study | {name: data[name] for name in ("completion_codes", "estimated_completion_time") if name in data}
        before, after = _screen_out(study), _screen_out(new)
        if study["status"] != "UNPUBLISHED" and (
            new["estimated_completion_time"] != study["estimated_completion_time"]
            or before | {"slots": 0} != after | {"slots": 0}
            or after.get("slots", 0) < before.get("slots", 0)
        ):
            raise Refusal(400, "This cannot change once the study is published.")
        study.update(new)

    def _move_study(self, data, key):
        study = _find(self.studies, key)
        status = _TRANSITIONS.get((study["status"], data["action"]))
        no_refill = key in self._stopped or self._taken(key) >= study["total_available_places"]
        if not status or (study["status"] == "AWAITING REVIEW" and no_refill):
            raise Refusal(400, f"Cannot {data['action']} a study that is {study['status']}.")
        if data["action"] == "START" and not self._slots_left(study):
            raise Refusal(400, "The screen-out slots are used up.")
        if data["action"] == "PUBLISH":
            self._require_funds(study, study["total_available_places"])
        if data["action"] == "STOP":
            self._stopped.add(key)
        study["status"] = status
        self._settle(study)
        return study

    def _list_submissions(self, query):
        rows = self._submissions_of(_find(self.studies, query["study"])["id"])
        page, size = int(query.get("page", 1)), min(int(query.get("page_size", 20)), self.largest_page)
        shown = rows[(page - 1) * size : page * size]
        if page > 1 and not shown:
            raise Refusal(404, "Invalid page.")
        link = f"{self.link_origin or self.url}/api/v1/submissions/?study={query['study']}&page={page + 1}"
        names = {
            "id": "id",
            "status": "status",
            "started_at": "started_at",
            "participant_id": "participant",
            "study_code": "entered_code",
        }
        return {
            "results": [{name: row[key] for name, key in names.items()} for row in shown],
            "_links": {"next": {"href": link if page * size < len(rows) else None}},
        }

    def _move_submission(self, data, key):
        submission = _find(self.submissions, key)
        action, status = data["action"], submission["status"]
        if action == "APPROVE" and status in ("AWAITING REVIEW", "APPROVED"):
            return self._move(submission, "APPROVED")
        if action == "COMPLETE" and status in ("ACTIVE", "TIMED-OUT", "AWAITING REVIEW"):
            codes = self.studies[submission["study_id"]].get("completion_codes", [])
            if data.get("completion_code") not in [c["code"] for c in codes if c.get("actor") == "researcher"]:
                raise Refusal(400, {"completion_code": ["This is not one of the researcher's codes."]})
            submission["entered_code"] = data["completion_code"]
            return self._move(submission, "AWAITING REVIEW")
        raise Refusal(400, f"Cannot {action} a submission that is {status}.")

    def _prepare_bonuses(self, data):
        known = {row[key]: row for row in self._submissions_of(data["study_id"]) for key in ("id", "participant")}
        lines = [line.split(",") for line in data["csv_bonuses"].splitlines()]
        if any(who not in known for who, _ in lines):
            raise Refusal(400, {"csv_bonuses": ["An ID is not in this study."]})
        key = self._new_id()
        self.batches[key] = [(known[who], int(Decimal(units) * 100)) for who, units in lines]
        amount = sum(cents for _, cents in self.batches[key])
        total = sum(self._with_fee(cents) for _, cents in self.batches[key])
        return {"id": key, "study": data["study_id"], "amount": amount, "total_amount": total}

    def _pay_bonuses(self, data, key):
        for submission, cents in _find(self.batches, key):  # Again on every call, as Prolific does.
            if not self.bonuses_fail:
                submission["bonus_payments"].append(cents)
        return "The bonuses will be paid."
