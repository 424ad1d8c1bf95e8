"""A campaign and a job with one of everything that an address can name."""

import re

from acquisition.accounts import api_tokens, teams
from acquisition.models import Errand
from acquisition.recruiting import payments, ways_in
from acquisition.setup import uploads
from hits.models import Hit, Recruiter
from tests.support.campaigns import Person, make_campaign, researcher
from tests.support.jobs import make_job

PRIVATE_TEXT = "Zanzibar"


class Populated:
    """Both belong to `researcher()`, and have a `viewer` and an `editor`."""

    def __init__(self):
        owner, common = researcher(), {"name": PRIVATE_TEXT, "gold_min_seen": 0, "gold_rate": 0.0}
        campaign = make_campaign(3, preset="pilot", prices={"paraphrase": 50_000}, **common)
        job = make_job(3, prices={"rating": 50_000}, **common)
        self.worker = Person(campaign)
        self.worker.do(text=f"A bridge in {PRIVATE_TEXT} has carried traffic since 1850.")
        Person(job).do(score="7")
        api_tokens.issue(owner)
        self.studies = {"campaigns": campaign, "jobs": job}
        self._names = {plural: self._fill(study, owner) for plural, study in self.studies.items()}
        self._names["jobs"]["pairs"] = job.pairs.first().pk
        writer = campaign.systems.create(name=PRIVATE_TEXT, base_url="about:blank", model="none")  # never called
        self._names["campaigns"] |= {
            **dict.fromkeys(["machines", "writers"], writer.pk),
            "candidates": campaign.systems.create(name="Uploaded").pk,
            "chains": campaign.chains.last().pk,
            "sources": campaign.chains.last().pk,
            "review": campaign.sentences.get().pk,
            "paraphrases": campaign.sentences.get().pk,
        }

    @staticmethod
    def _fill(study, owner):
        """What a parameter stands for, by the part of the path before it."""
        for role in ("viewer", "editor"):
            teams.add(study, researcher(role).username, role, owner)
        teams.add(study, researcher("leaver").username, "viewer", owner)
        pair = {"a": PRIVATE_TEXT, "b": PRIVATE_TEXT}
        unit = study.hits.create(role=Hit.Role.GOLD, kind=study.kinds[-1], payload=pair, expected={"answer": True})
        payout = payments.make_payout(study, owner)
        recruiter = Recruiter.objects.create(pool=study, platform="other", id_parameter="id", enabled=False)
        study.questions = [{"name": "age", "text": "How old are you?", "when": "after"}]
        study.save(update_fields=["questions"])
        return {
            "questions": "age",
            "reported": study.reports.create(assignment=study.assignments.earliest("id"), reason="broken").pk,
            study.PLURAL: study.slug,
            **dict.fromkeys(["gold", "gold-units"], unit.pk),
            **dict.fromkeys(["pay", "payouts"], payout.pk),
            "workers": study.workers.get().pseudonym,
            "stalls": study.hits.filter(role=Hit.Role.WORK, open=True).last().pk,
            "rehearsals": Errand.objects.create(user=owner, pool=study, kind="rehearsal").pk,
            "reports": Errand.objects.create(user=owner, kind="describe", arguments={"name": PRIVATE_TEXT}).pk,
            "setup/sources": uploads.hold(study, researcher("editor"), "a.txt", PRIVATE_TEXT.encode()).pk,
            "webhooks": study.webhooks.create(url=f"about:{PRIVATE_TEXT}", host=PRIVATE_TEXT).pk,
            "team": "leaver",
            "team-invitations": teams.invite(study, "viewer", owner)[0].pk,
            "join": teams.invite(study, "viewer", owner)[1].split("/")[-2],
            "tokens": owner.api_tokens.first().pk,
            "user": researcher("leaver").pk,
            "w": study.key,
            "i": ways_in.invite(study, [""], owner)[0].key,
            "r": recruiter.key,
            "work": study.handle,
            "preview": "welcome",
            "platform": "other",
            "corpus": "corpus.jsonl",
            "download": "results.jsonl",
            "do": "rotate-link",
        }

    def argument(self, route, name):
        """The value for `{name}` in this route, or None."""
        names = self._names["jobs" if "/jobs/" in route else "campaigns"]
        before = route.split(f"/{{{name}}}")[0].split("/")
        return names.get("/".join(before[-2:]), names.get(before[-1]))

    def address(self, route):
        return re.sub(r"{(\w+)}", lambda found: str(self.argument(route, found[1]) or 1), route)
