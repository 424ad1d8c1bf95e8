"""How the corpus was made, in plain sentences, and its Table 1. The card and the LaTeX files share them."""

from collections.abc import Iterator
from decimal import Decimal

from acquisition.jobs.kinds.base import Share
from acquisition.models import Campaign, taxonomy
from acquisition.release.facts import Facts
from acquisition.reports import shapes

Validate = Campaign.Validate
_METRICS = {"lesk_divergence": "Lesk", "bleu_divergence": "BLEU", "pinc": "PINC"}
_INDEPENDENCE = {
    "own_text": "Nobody judged or rewrote their own text.",
    "none": "One person could do every step, including judging their own text.",
    "fresh_eyes": "Nobody judged their own text, and no writer had seen earlier text of the chain.",
}
_OUTCOMES = {
    "accepted": "accepted",
    "ungrammatical": "judged ungrammatical",
    "not_equivalent": "judged not equivalent",
    "duplicate": "set aside for repeating another text",
    "withdrawn": "removed because the writer was excluded or withdrew",
    "unjudged": "left unjudged",
    "pending": "still waiting for votes",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _were(number: int) -> str:
    return f"{number:,} {'was' if number == 1 else 'were'}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _rounded(amount: str) -> str:
    """To the cent, or to two significant digits if that is finer."""
    exact = Decimal(amount)
    places = max(2, 1 - exact.adjusted()) if exact != round(exact, 2) else 2
    return f"{exact:,.{places}f}"


def warnings(facts: Facts) -> Iterator[str]:
    """What a reader must know before anything else."""
    if facts.report["origin"] == "simulated":
        yield "This corpus is simulated: programs, not people, wrote and judged it."
    elif facts.simulated:
        yield "Part of this corpus is simulated: programs wrote or judged some of it."
    if facts.unfinished:
        chains, pending = facts.report["chains"]["open"], facts.report["statuses"]["pending"]
        yield (
            f"Collection was unfinished, with {count(chains, 'chain')} open and {count(pending, 'paraphrase')} pending."
            + (" The latest answers had not yet reached the verdicts." if facts.unprocessed else "")
        )


def paragraph(facts: Facts, name: str = "") -> list[str]:
    """`name` stands in for the campaign's."""
    opening = f"We collected “{name or facts.name}” with Retold, following Negri et al. (2012)."
    parts = (_collection, _validation, _gold, _workers, _outcome, _pay, _audit)
    return [opening, *(sentence for part in parts for sentence in part(facts))]


def _collection(facts: Facts) -> Iterator[str]:
    campaign = facts.campaign
    yield (
        f"We started from {count(facts.report['sources'], 'source sentence')} and ran up to "
        f"{count(campaign.rounds, 'round')}, asking for {count(campaign.paraphrases_per_input, 'paraphrase')} "
        "of each input; a writer saw only that input."
    )
    if campaign.rounds == 1:
        return
    kept = "distinct paraphrase" if campaign.validate == Validate.END else "valid paraphrase"
    if campaign.keep is None:
        yield f"Every {kept} became an input of the next round."
    else:
        best = kept if campaign.keep == 1 else count(campaign.keep, kept)
        yield (
            f"In each chain, the {best} with the highest {campaign.get_metric_display()} from "
            f"the {'source' if campaign.measure_from == 'source' else 'input'} advanced to the next round."
        )


def _validation(facts: Facts) -> Iterator[str]:
    campaign = facts.campaign
    which = {
        Validate.EACH_ROUND: "the paraphrases of every round",
        Validate.END: "the paraphrases of the last round",
        Validate.BEST_FIRST: "each round's paraphrases, the most divergent first and until enough had passed,",
    }[Validate(campaign.validate)]
    relation = "equivalence with" if taxonomy.TASKS[campaign.task].relation == "same" else "similar meaning to"
    yield f"Workers judged {which} for grammaticality and then for {relation} the source."
    if campaign.max_votes == 1:
        yield "One vote decided each question."
    elif campaign.vote_lead is None:
        yield f"The majority of {campaign.max_votes} votes decided each question."
    else:
        yield (
            f"Voting stopped as soon as one answer led by {count(campaign.vote_lead, 'vote')}; "
            f"otherwise the majority decided, after at most {campaign.max_votes} votes."
        )
    if campaign.meaning_check:
        more = ", and these needed one more vote of lead to be accepted" if campaign.vote_lead else ""
        yield f"An entailment model flagged doubtful paraphrases, which ranked behind the others{more}."
    yield _INDEPENDENCE[campaign.independence]
    if facts.overruled:
        yield f"A researcher's ruling replaced the votes on {count(facts.overruled, 'paraphrase')}."


def _gold(facts: Facts) -> Iterator[str]:
    campaign = facts.campaign
    if not campaign.uses_gold:
        yield "No gold questions were used."
        return
    if campaign.gold_min_seen:
        yield f"Workers first answered {count(campaign.gold_min_seen, 'gold question')}."
    hidden = f"{campaign.gold_rate * 100:g}% of judging tasks were hidden gold, and " if campaign.gold_rate else ""
    yield (
        f"As long as a worker had gold left to see, {hidden}each writing task included a visible gold question "
        "on the equivalence of two other sentences."
    )
    yield (
        f"Missing more than {campaign.gold_max_miss * 100:g}% of their gold questions excluded a worker and their work."
    )
    if starter := facts.gold.get("model-labelled"):
        used = sum(facts.gold.values())
        which = (
            f"All gold used ({count(used, 'unit')})" if starter == used else f"{starter:,} of the {used:,} gold units"
        )
        yield f"{which} came from Retold's model-labelled starter set, which a language model wrote and labelled."


def _workers(facts: Facts) -> Iterator[str]:
    report = facts.report
    noun = "simulated worker" if report["origin"] == "simulated" else "worker"
    excluded = report["workers"]["untrusted"] - facts.withdrew
    yield (
        f"In all, {count(sum(report['workers'].values()), noun)} took part, of whom "
        f"{_were(excluded) if excluded else 'none was'} excluded and {facts.withdrew or 'none'} withdrew."
    )
    if facts.recruited:
        yield f"We recruited {_listed([f'{count(n, noun)} {way}' for way, n in facts.recruited.items()])}."


def _outcome(facts: Facts) -> Iterator[str]:
    report = facts.report
    if fates := [f"{_were(n)} {fate}" for status, fate in _OUTCOMES.items() if (n := report["statuses"][status])]:
        yield f"Of {count(report['written'], 'paraphrase')} written, {_listed(fates)}."
    alphas = [
        f"{found['alpha']:.2f} for {kind} ({count(found['items'], 'item')})"
        for kind, found in report["agreement"].items()
        if found["alpha"] is not None
    ]
    if alphas:
        yield f"Krippendorff's alpha on the counted votes was {' and '.join(alphas)}."
    else:
        yield "Agreement is undefined, as no item had two counted votes or all votes were alike."


def _pay(facts: Facts) -> Iterator[str]:
    cost = facts.report["cost"]
    if not facts.campaign.spent:
        yield "No pay was recorded."
        return
    each = f" ({_rounded(cost['per_accepted'])} for each accepted paraphrase)" if cost["per_accepted"] else ""
    notional = "notional " if facts.report["origin"] == "simulated" else ""
    yield f"The {notional}cost, with fees, was {_rounded(cost['spent'])} {cost['currency']}{each}."
    if facts.hourly_pay and not facts.simulated:  # a program's speed says nothing about pay
        yield f"Median pay was {_rounded(facts.hourly_pay)} {cost['currency']} an hour."


def _audit(facts: Facts) -> Iterator[str]:
    if not (audit := facts.audit):
        return
    who = "simulated auditor" if audit["simulated"] else "auditor"
    if found := audit["faulty"]:
        yield (
            f"In an audit by {count(facts.auditors['audit'], who)}, paraphrases were drawn at random from those "
            "accepted at the time, and each counted as faulty unless most of its auditors passed it."
        )
        claim = f"The audit found a fault in {found['count']:,} of {count(found['n'], 'accepted paraphrase')}"
        yield _beside_the_paper(claim, found, audit["paper"]["faulty"])
    if audit["preferred"] or audit["ties"]:
        yield (
            f"In a blind comparison by {count(facts.auditors['comparison'], who)}, chains were drawn at random, and "
            "the accepted paraphrase with the highest PINC in each was set against a random one with a lower PINC."
        )
    if audit["ties"]:
        yield f"We left out {count(audit['ties'], 'comparison')} on which the auditors were evenly split."
    if found := audit["preferred"]:
        claim = (
            f"The more divergent paraphrase was preferred in {found['count']:,} of {count(found['n'], 'comparison')}"
        )
        yield _beside_the_paper(claim, found, audit["paper"]["preferred"])


def _beside_the_paper(claim: str, found: Share, theirs: float) -> str:
    return (
        f"{claim} ({found['share']:.0%}, 95% interval {found['low']:.0%} to {found['high']:.0%}); "
        f"Negri et al. report {theirs:.0%}."
    )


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
    if facts.simulated:
        caption += " Includes simulated data."
    return caption, cells if len(rounds) <= 5 else [list(column) for column in zip(*cells, strict=True)]


def _mean(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
