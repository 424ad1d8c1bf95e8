"""The effects of stepping in, in plain sentences."""

from collections.abc import Iterator

from acquisition.models import Campaign, Study
from acquisition.phrases import count
from acquisition.steering.effects import Effects
from hits.pay import money


def sentences(study: Study, effects: Effects) -> list[str]:
    found = [*_corpus(effects), *_machines(effects), *_work(study, effects)]
    if effects.sampled:
        found.append("These figures are estimated from a sample.")
    return found or ["The corpus stays as it is, and no more work is needed."]


def _corpus(effects: Effects) -> Iterator[str]:
    if effects.answers:
        verb = "counts again,count again" if effects.answers > 0 else "stops counting,stop counting"
        yield f"{count(abs(effects.answers), 'answer', verb)}."
    if (after := effects.accepted_after) is not None and after != effects.accepted:
        yield f"The corpus goes from {effects.accepted:,} to {count(after, 'accepted paraphrase')}."
    if effects.gained:
        yield f"{count(effects.gained, 'paraphrase', 'joins,join')} the corpus."
    if effects.withdrawn:
        yield f"{count(effects.withdrawn, 'accepted paraphrase', 'is,are')} withdrawn."
    if effects.rejected:
        yield f"{count(effects.rejected, 'accepted paraphrase', 'is,are')} rejected or set aside."
    if effects.verdicts_lost:
        yield f"{count(effects.verdicts_lost, 'verdict', 'is,are')} lost."
    if effects.asked_again:
        yield f"{count(effects.asked_again, 'accepted paraphrase', 'waits,wait')} outside the corpus for new votes."
    if effects.left_unjudged:
        yield (
            f"{count(effects.left_unjudged, 'accepted paraphrase', 'becomes,become')} unjudged, and no votes will be "
            "asked for. You can rule on them yourself."
        )
    if effects.regraded:
        yield f"The gold unit made from it is retired, and {count(effects.regraded, 'worker', 'is,are')} graded anew."
    if effects.dropped_pairs:
        yield f"Jobs drawn from this campaign lose {count(effects.dropped_pairs, 'pair')}, with their annotations."


def _machines(effects: Effects) -> Iterator[str]:
    if change := effects.machine_accepted:
        yield f"Machines {'gain' if change > 0 else 'lose'} {count(abs(change), 'accepted text')} in the comparison."
    if effects.machine_stopped:
        yield f"Of machine writers, {count(effects.machine_stopped, 'chain', 'is,are')} left with no text to finish on."
    if effects.machine_texts:
        yield f"Machine writers go on, and are called for about {count(effects.machine_texts, 'more text')}."


def _work(study: Study, effects: Effects) -> Iterator[str]:
    if effects.reopened:
        yield f"{count(effects.reopened, study.TOPIC, 'reopens,reopen')}."
    if effects.stopped:
        fate = "left with no paraphrase to finish on" if isinstance(study, Campaign) else "dropped"
        yield f"{count(effects.stopped, study.TOPIC, 'is,are')} {fate}."
    if effects.withdrawn and not effects.texts:
        yield "Nobody is asked to write the withdrawn texts again."
    if effects.tasks:
        texts = f", {effects.texts:,} of them writing" if effects.texts else ""
        cost = money.to_text(-(-effects.cost // money.CENT) * money.CENT)
        paid = f", costing about {cost} {study.currency} with fees" if effects.cost else ""
        yield f"Expect about {count(effects.tasks, 'more task')}{texts}{paid}."
    if effects.runs_again:
        yield f"The finished {study.NOUN} runs again, and needs workers."
    if effects.cost and not money.fits(study, study.earmarked + effects.cost):
        yield "The budget will not pay for all of this. Raise it, or the work pauses."
