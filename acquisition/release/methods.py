"""How the corpus was made, in plain sentences, and its Table 1. The card and the LaTeX files share them."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal

from acquisition import phrases
from acquisition.jobs.kinds.base import Share
from acquisition.models import Sentence
from acquisition.phrases import count
from acquisition.release import procedure, writers
from acquisition.release.facts import Facts
from acquisition.reports import agreement, comparison_table, shapes
from scoring.intervals import printed_bounds

_METRICS = {"lesk_divergence": "Lesk", "bleu_divergence": "BLEU", "pinc": "PINC"}
_OUTCOMES = {
    "accepted": "accepted",
    "ungrammatical": "judged ungrammatical",
    "not_equivalent": "judged not equivalent",
    "duplicate": "set aside for repeating another text",
    "withdrawn": "removed because the writer was excluded, withdrew or was erased",
    "unjudged": "left unjudged",
    "pending": "still waiting for votes",
}


def _rounded(amount: str) -> str:
    """To the cent, or to two significant digits if that is finer."""
    exact = Decimal(amount)
    places = max(2, 1 - exact.adjusted()) if exact != round(exact, 2) else 2
    return f"{exact:,.{places}f}"


def warnings(facts: Facts) -> Iterator[str]:
    """What a reader must know before anything else."""
    machines = facts.report["machines"]["chains"] if "machines" in facts.report else {}
    written = _of_systems(facts, *Sentence.Status.values)
    if facts.entry:
        yield (
            f"The data files hold only the paraphrases whose entry is {facts.entry}, so a parent may be missing. "
            "The method and its figures describe the whole campaign."
        )
    if facts.report["origin"] == "simulated":
        yield "This corpus is simulated: programs, not people, wrote and judged it."
    elif facts.simulated:
        yield "Part of this corpus is simulated: programs wrote or judged some of it."
    if cut := facts.report["chains"]["closed"]:
        sources = facts.report["sources"]
        left = sources - facts.course.rewritten
        untouched = f"; {count(left, 'source')} got no paraphrase" if left else ""
        yield f"Collection was closed early, which cut short {cut:,} of {count(sources, 'chain')}{untouched}."
    if cut := machines.get("closed", 0):
        yield (
            f"Closing early cut short {cut:,} of {count(sum(machines.values()), 'chain')} of the systems compared, and "
            f"left {_of_systems(facts, 'unjudged'):,} of their {count(written, 'text')} unjudged."
        )
    if machines.get("open") or _of_systems(facts, "pending"):
        yield (
            f"The comparison with systems was unfinished, with {count(machines['open'], 'chain')} open and "
            f"{count(_of_systems(facts, 'pending'), 'text')} pending."
        )
    if facts.unfinished:
        chains, pending = facts.report["chains"]["open"], facts.report["statuses"]["pending"]
        yield (
            f"Collection was unfinished, with {count(chains, 'chain')} open and {count(pending, 'paraphrase')} pending."
            + (" The latest answers had not yet reached the verdicts." if facts.unprocessed else "")
        )


def _of_systems(facts: Facts, *statuses: str) -> int:
    return sum(side["statuses"][status] for side in facts.report.get("systems", [])[1:] for status in statuses)


def paragraph(facts: Facts, name: str = "") -> list[str]:
    """`name` stands in for the campaign's."""
    return [sentence for passage in passages(facts, name) for sentence in passage]


def passages(facts: Facts, name: str = "") -> list[list[str]]:
    """The paragraph's sentences by subject: writing, judging, gold, workers and the outcome."""
    following = "" if facts.campaign.drafts_only else ", following Negri et al. (2012)"
    opening = f"We collected “{name or facts.name}” with Retold{following}."
    subjects: list[list[Callable[[Facts], Iterable[str]]]] = [
        [lambda _: [opening], procedure.collection, procedure.selection, procedure.top_up, writers.independence],
        [procedure.validation],
        [procedure.gold],
        [procedure.workers, writers.standing],
        [_outcome, writers.entry, _systems, _pay, _audit],
    ]
    return [[sentence for part in parts for sentence in part(facts)] for parts in subjects]


def _outcome(facts: Facts) -> Iterator[str]:
    report = facts.report
    if facts.campaign.drafts_only:
        yield from _drafts(facts)
        return
    if fates := [
        f"{phrases.were(n)} {fate}" for status, fate in _OUTCOMES.items() if (n := report["statuses"][status])
    ]:
        yield f"Of {count(report['written'], 'paraphrase')} written, {phrases.listed(fates)}."
    alphas = [
        f"{found['alpha']:.2f} for {kind} ({count(found['items'], 'item')})"
        for kind, found in report["agreement"].items()
        if found["alpha"] is not None
    ]
    if alphas:
        yield f"Krippendorff's alpha on the first two counted votes of each item was {' and '.join(alphas)}."
    elif any(found["items"] for found in report["agreement"].values()):
        yield "Agreement is undefined, as the first two counted votes on each kind of question were all alike."
    elif not agreement.asks_twice(facts.campaign):
        yield "Agreement is undefined, as one vote could decide a question."
    else:
        yield "Agreement is undefined, as no item had two counted votes."


def _drafts(facts: Facts) -> Iterator[str]:
    sides = [side for side in facts.report.get("systems", [])[1:] if side["sources"]]
    fates = [f"{phrases.were(n)} {fate}" for status, fate in _OUTCOMES.items() if (n := _of_systems(facts, status))]
    if fates:
        drafts = count(_of_systems(facts, *_OUTCOMES), "draft")
        yield f"Of {drafts} from {count(len(sides), 'system')}, {phrases.listed(fates)}."
    if unusable := sum(side["unusable"] for side in sides):
        yield f"We left out {count(unusable, 'further output')} as unusable."
    if ruled := sum(side["ruled"] for side in sides):
        yield f"A researcher's ruling replaced the votes on {count(ruled, 'draft')}."


def _systems(facts: Facts) -> Iterator[str]:
    if facts.campaign.drafts_only:
        return
    if systems := [side for side in facts.report.get("systems", [])[1:] if side["sources"]]:
        texts = count(sum(side["written"] for side in systems), "text")
        covered = [side["sources"] for side in systems]
        least, most = min(covered), max(covered)
        reach = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        each = "each " if len(systems) > 1 else ""
        yield (
            f"Beside these, {count(len(systems), 'system')} gave {texts}, {each}for {reach} of "
            f"the sources; {phrases.were(sum(map(comparison_table.judged, systems)))} judged, "
            "and none is part of the corpus."
        )
        if unusable := sum(side["unusable"] for side in systems):
            yield f"We counted {count(unusable, 'further output')} against them as unusable."
        yield from comparison_table.about_the_judges(facts.report)


def _pay(facts: Facts) -> Iterator[str]:
    cost = facts.report["cost"]
    if not facts.campaign.spent:
        yield "No pay was recorded."
        return
    each = f" ({_rounded(cost['per_accepted'])} for each accepted paraphrase)" if cost["per_accepted"] else ""
    notional = "notional " if facts.report["origin"] == "simulated" else ""
    yield f"The {notional}cost, with fees, was {_rounded(cost['spent'])} {cost['currency']}{each}."
    if cost.get("machines", "0.00") != "0.00":
        apart = ", which the cost for each paraphrase leaves out" if each else ""
        yield f"Of this, {_rounded(cost['machines'])} went on the systems' texts{apart}."
    if cost.get("overdrawn", "0.00") != "0.00":
        yield f"The systems' tokens cost a further {_rounded(cost['overdrawn'])}, beyond the budget."
    if facts.hourly_pay and not facts.simulated:  # a program's speed says nothing about pay
        yield f"Median pay was {_rounded(facts.hourly_pay)} {cost['currency']} an hour."


def _audit(facts: Facts) -> Iterator[str]:
    if left_out := facts.left_out:
        yield f"We chose to leave out the results of {count(left_out, 'annotation job')} on these paraphrases."
    if not (audit := facts.audit):
        return
    if audit["incomplete"]:
        yield f"We left out {count(audit['incomplete'], 'audited pair')} with only some of the answers asked for."
    who = "simulated auditor" if audit["simulated"] else "auditor"
    auditors = audit["auditors"]
    if found := audit["faulty"]:
        yield (
            f"In an audit by {count(auditors['audit'], who)}, paraphrases were drawn at random from those "
            "accepted at the time, and each counted as faulty unless most of its auditors passed it."
        )
        claim = f"The audit found a fault in {found['count']:,} of {count(found['n'], 'accepted paraphrase')}"
        yield _beside_the_paper(claim, found, audit["paper"]["faulty"])
    if audit["preferred"] or audit["ties"]:
        yield (
            f"In a blind comparison by {count(auditors['comparison'], who)}, chains were drawn at random, and "
            "the accepted paraphrase that then had the highest PINC in each was set against a random one with a lower "
            "PINC. Each chain counts once."
        )
    if audit["ties"]:
        yield f"We left out {count(audit['ties'], 'comparison')} on which the auditors were evenly split."
    if found := audit["preferred"]:
        claim = (
            f"The more divergent paraphrase was preferred in {found['count']:,} of {count(found['n'], 'comparison')}"
        )
        yield _beside_the_paper(claim, found, audit["paper"]["preferred"])


def _beside_the_paper(claim: str, found: Share, theirs: float) -> str:
    bounds = printed_bounds(found["low"], found["high"], 0, scale=100)
    interval = f"95% interval {bounds[0]}% to {bounds[1]}%" if bounds else "all of one source"
    return f"{claim} ({found['share']:.0%}, {interval}); Negri et al. report {theirs:.0%}."


def table_1(facts: Facts) -> tuple[str, list[list[str]]]:
    """The caption and the cells, header first. As in the paper, rounds run across, unless they would not fit."""
    rounds = facts.report["rounds"]
    cells = [
        ["", *(f"Round {found['round']}" for found in rounds)],
        *(
            [title, *(_mean(shapes.divergence(found, metric)) for found in rounds)]
            for metric, title in _METRICS.items()
        ),
        ["Paraphrases", *(f"{found['averaged']:,}" for found in rounds)],
    ]
    caption = f"Mean lexical divergence from the source of the paraphrases {facts.report['basis']} in each round."
    caption += " Lesk and BLEU are given as 1 minus the score, so higher always means more divergent."
    caption += "".join(f" {note}" for note in table_notes(facts))
    return caption, cells if len(rounds) <= 5 else [list(column) for column in zip(*cells, strict=True)]


def table_notes(facts: Facts) -> Iterator[str]:
    """A table is pasted without the paragraph, so it says by itself what it rests on."""
    if cut := facts.report["chains"]["closed"]:
        yield f"Closing early cut short {cut:,} of {count(facts.report['sources'], 'chain')}."
    if facts.unfinished:
        yield "Collection was unfinished."
    if facts.simulated:
        yield "Includes simulated data."


def _mean(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
