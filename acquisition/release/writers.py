"""What the methods paragraph says of writers: what they had seen, who was stopped, and how the texts came in."""

from collections.abc import Iterator

from acquisition.phrases import count, listed, were
from acquisition.release.facts import Facts
from hits.models import Worker

_INDEPENDENCE = {
    "own_text": "Nobody judged or rewrote their own text.",
    "none": "One person could do every step, including judging their own text.",
    "fresh_eyes": "Nobody judged their own text, and no writer had seen earlier text of the chain.",
    "fresh_if_possible": (
        "Nobody judged or rewrote their own text, and later rounds went first to people who had not seen the source."
    ),
}
_ENTRIES = {
    "typed": "as typed, dictated or edited from the text shown",
    "pasted": "as pasted from outside the page",
    "inserted": "as inserted by other means",
    "unknown": "as unknown",
}


def independence(facts: Facts) -> Iterator[str]:
    if not facts.report["written"]:
        return
    yield _INDEPENDENCE[facts.campaign.independence]
    if own := facts.course.voting.on_own_text:
        yield f"Of the counted votes, {were(own)} on the voter's own text."
    later = facts.report["rounds"][1:]
    if written := sum(found["written"] for found in later):
        blind = written - sum(found["saw_source"] for found in later)
        yield (
            f"Of {count(written, 'paraphrase')} from later rounds, {blind:,} ({blind / written:.0%}) came from a "
            "writer who had not been shown the source."
        )
    if facts.campaign.guards_answers:
        yield "Nobody wrote for a source after seeing what only its judges were shown."


def standing(facts: Facts) -> Iterator[str]:
    found = facts.course.standing
    if facts.campaign.check_writers and facts.report["written"]:
        stopped = count(found.stopped_by_verdicts, "worker") if found.stopped_by_verdicts else "nobody"
        yield (
            "Writers got no more writing while their recent rejected texts outnumbered their accepted ones by "
            f"{-Worker.STOPPING_CREDIT}; at the end this applied to {stopped}."
        )
    if found.stopped_by_hand:
        yield f"A researcher stopped {count(found.stopped_by_hand, 'worker')} from writing."


def entry(facts: Facts) -> Iterator[str]:
    found, accepted = facts.report["entry"], facts.report["accepted"]
    if not accepted or facts.report["origin"] == "simulated":
        return
    if found["unknown"] == accepted:
        yield "We have no record of how the accepted paraphrases were entered."
        return
    shares = [f"{n:,} ({n / accepted:.0%}) {words}" for entry, words in _ENTRIES.items() if (n := found[entry])]
    yield f"Of {count(accepted, 'accepted paraphrase')}, we counted {listed(shares)}."
    yield "These counts come from the writers' browsers, and cannot show whether a chatbot's answer was retyped."
