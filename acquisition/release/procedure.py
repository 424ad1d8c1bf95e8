"""The first half of the methods paragraph: each rule, and how far the rows depart from it."""

from collections.abc import Iterator

from acquisition.campaigns import instructions
from acquisition.models import MEANING, Campaign, taxonomy
from acquisition.phrases import count, have, listed, rounds, were
from acquisition.release.facts import Facts
from hits.trust import harvest, runs

_ENDS = {
    "finished": "finished",
    "no_survivor": "ended with no valid paraphrase in a round",
    "skipped": "ended at a task that nobody did",
    "ended": "{was} ended by a researcher",
    "closed": "{was} cut short when we closed the collection",
    "open": "{was} still open",
}
_EQUIVALENT = {
    "utterances": "Two utterances counted as equivalent if an assistant should do exactly the same for both.",
    "questions": "Two questions counted as equivalent if they gave the same facts and asked for the same thing.",
}
_NOUNS = {"sentences": "sentence", "utterances": "utterance", "questions": "question"}


def _reached(facts: Facts) -> list[int]:
    return [found["round"] for found in facts.report["rounds"] if found["written"]]


def collection(facts: Facts) -> Iterator[str]:
    campaign, course, sources = facts.campaign, facts.course, facts.report["sources"]
    started = count(sources, f"source {_NOUNS[campaign.material]}")
    if campaign.drafts_only:
        yield f"Nobody wrote paraphrases: workers only judged machines' drafts for {started}."
        return
    if left := sources - course.rewritten:
        yield (f"Workers rewrote {course.rewritten:,} of {started}; {left:,} {have(left)} no paraphrase.")
    else:
        yield f"We started from {started}."
    if not course.rewritten:
        return
    last = max(_reached(facts))
    planned = f" of {campaign.rounds:,} planned" if last < campaign.rounds else ""
    yield (
        f"We ran up to {count(last, 'round')}{planned}, asking for "
        f"{count(campaign.paraphrases_per_input, 'paraphrase')} of each input; a writer saw "
        f"{'no other text of the chain with it' if facts.shown else 'only that input'}."
    )
    yield from facts.shown
    if course.added_rounds:
        yield f"We added {rounds(course.added_rounds)} after the launch."
    if course.retried:
        yield f"In {count(course.retried, 'chain')}, a round that left no valid paraphrase was repeated."
    chains = facts.report["chains"]
    if chains["finished"] < sources:
        ends = [
            f"{chains[end]:,} {words.format(was='was' if chains[end] == 1 else 'were')}"
            for end, words in _ENDS.items()
            if chains[end]
        ]
        yield f"Of {count(sources, 'chain')}, one for each source, {listed(ends)}."


def selection(facts: Facts) -> Iterator[str]:
    campaign, found = facts.campaign, facts.course.selection
    if not found.chains:
        return
    unjudged = campaign.validate == Campaign.Validate.END
    kept = f"distinct{', unrejected' if found.with_rejections else ''} paraphrase" if unjudged else "valid paraphrase"
    if campaign.keep is None:
        which = f"every {kept}"
    else:
        start = "source" if campaign.measure_from == "source" else "input"
        measure = f"{campaign.get_metric_display()} from the {start}"
        if campaign.metric == Campaign.Metric.NOVELTY:
            measure = "n-gram distance from the nearest earlier text of its chain"
        which = (
            f"the {kept if campaign.keep == 1 else count(campaign.keep, kept)} with the highest {measure}"
            f"{', unflagged ones first,' if facts.course.flagged else ''}"
        )
    guarded = campaign.guard_details and campaign.keep is not None
    if found.against_rule:
        yield f"The rule for the next round's inputs was to take {which} as things stood at the time."
    else:
        yield f"In each chain that went on, {which} advanced to the next round{', with one proviso' * guarded}."
    if guarded:
        outcome = f"happened in {count(found.lacking_details, 'case')}" if found.lacking_details else "never happened"
        yield (
            "A paraphrase that lacked a number or a name of its source, or had under 80% of its length, advanced only "
            f"when no other could, which {outcome}."
        )
    if found.against_rule:
        yield (
            f"Later changes did not undo a selection, so by the final statuses the inputs depart from this rule in "
            f"{found.against_rule:,} of the {count(found.chains, 'chain')} that went on."
        )


def top_up(facts: Facts) -> Iterator[str]:
    if (found := facts.course.top_up).sources:
        span = f"{found.least:,} to " if found.least < found.most else ""
        yield (
            f"We then set a target of {span}{count(found.most, 'accepted paraphrase')} for each of "
            f"{count(found.sources, 'source')}, and collected {count(found.written, 'further rewrite')} of the sources "
            "that were short; these count as round 1, and could not advance."
        )
        if facts.campaign.validate != Campaign.Validate.EACH_ROUND:
            yield "Unjudged paraphrases of those sources were judged before any was asked for."


def validation(facts: Facts) -> Iterator[str]:
    campaign, course = facts.campaign, facts.course
    judged = sorted(course.voting.judged)
    if judged or (campaign.drafts_only and any(side["votes"] for side in facts.report.get("systems", []))):
        if not judged:
            which = "the drafts"
        elif judged == [campaign.rounds]:
            which = "paraphrases of the last round"
        else:
            which = f"paraphrases of {'every round' if judged == _reached(facts) else rounds(judged)}"
        same = campaign.material != Campaign.Material.SENTENCES or taxonomy.TASKS[campaign.task].relation == "same"
        relation = "equivalence with" if same else "similar meaning to"
        if campaign.checks_together:
            yield (f"Workers judged {which} for grammaticality and for {relation} the source on one page.")
            yield (
                "The answer “yes” counted as a yes on both, “no” as a yes on grammar and a no on meaning, "
                "and “not grammatical” as a no on grammar alone."
            )
        elif facts.report["agreement"]["grammaticality"]["votes"] or campaign.check_grammar:
            yield f"Workers judged {which} for grammaticality and then for {relation} the source."
        else:
            yield f"Workers judged {which} for {relation} the source, and not for grammaticality."
        yield from equivalence(facts)
        if judged and campaign.validate == Campaign.Validate.BEST_FIRST:
            yield "The most divergent were judged first, until enough had passed."
        if voted := course.voting.judged.total():
            yield f"Of {count(facts.report['written'], 'paraphrase')}, {voted:,} {have(voted)} counted votes."
        yield from _voting(facts)
    else:
        yield "No paraphrase has a counted vote."
    if n := course.voting.uncounted:
        theirs = course.voting.uncounted_on_systems
        of_which = f", of which {were(theirs)} on systems' texts" if theirs else ""
        yield f"We did not count {count(n, 'vote')} by excluded workers{of_which}."
    if course.scored:
        more = ", and needed one more vote of lead to be accepted" if campaign.vote_lead else ""
        yield f"An entailment model scored {count(course.scored, 'paraphrase')} and flagged {course.flagged:,}."
        if course.flagged:
            yield f"Flagged paraphrases ranked behind the others{more}."
    if facts.overruled:
        yield f"A researcher's ruling replaced the votes on {count(facts.overruled, 'paraphrase')}."
    if course.corrected:
        yield (
            f"An editor corrected {count(course.corrected, 'text')}; the scores are those of the correction, and the "
            "votes those of the text as it was written."
        )


def equivalence(facts: Facts) -> Iterator[str]:
    """What judges of utterances and of questions were told, unless the researcher has reworded it."""
    campaign = facts.campaign
    if campaign.material in _EQUIVALENT:
        standard = instructions.default_texts(campaign)[MEANING]
        if all(texts.get(MEANING) == standard for texts in facts.instructions.values()):
            yield _EQUIVALENT[campaign.material]


def _voting(facts: Facts) -> Iterator[str]:
    campaign, found = facts.campaign, facts.course.voting
    most, lead = campaign.max_votes, campaign.vote_lead
    if found.over_maximum or found.past_lead:
        early = f", or fewer once one answer led by {lead}" if lead and lead < most else ""
        yield f"The rule was to decide a question by the majority of {count(most, 'vote')}{early}."
    elif most == 1:
        yield "One vote decided a question."
    elif lead is None:
        yield f"The majority of {most} votes decided a question."
    else:
        yield (
            f"Voting stopped as soon as one answer led by {count(lead, 'vote')}; "
            f"otherwise the majority decided, after at most {most} votes."
        )
    if campaign.checks_together and most > 1:
        yield f"After {most} answers on a paraphrase, each question went by its majority, and a tie was a no."
    if n := found.over_maximum:
        yield f"However, {count(n, 'question')} {have(n)} more than {count(most, 'counted vote')}, up to {found.most}."
    if n := found.past_lead:
        yield f"On {count(n, 'other question' if found.over_maximum else 'question')}, the lead is larger than that."
    if found.over_maximum or found.past_lead:
        yield "Such surpluses arise when workers are excluded or reinstated after voting; every counted vote was used."


def gold(facts: Facts) -> Iterator[str]:
    campaign, course = facts.campaign, facts.course
    if not course.grading.answers and not course.grading.retired:
        yield "No gold questions were used."
        return
    yield from _gold_units(facts)
    if campaign.gold_min_seen:
        who = "Judges" if campaign.check_writers else "Workers"
        yield f"{who} began with a probation of {count(campaign.gold_min_seen, 'gold question')}."
    if campaign.gold_min_seen and campaign.gold_clean_start:
        clean = f", or after {campaign.gold_clean_start} answers if all were right" if campaign.gold_rate else ""
        yield f"It ended early once failing it was certain{clean}."
    if short := course.standing.short_of_probation:
        who = count(short, "worker")
        yield f"The work of {who} counts although they were graded on fewer than {campaign.gold_min_seen}."
    if campaign.gold_rate:
        yield (
            "As long as a worker had gold left to see, a judging task was hidden gold "
            f"with a chance of {campaign.gold_rate * 100:g}%."
        )
    if campaign.gold_rate and runs.is_judged(campaign):
        yield (
            f"After a miss the chance was {max(campaign.gold_rate, runs.FOLLOW_UP_RATE) * 100:g}%, "
            "until they answered a unit with the same expected answer rightly."
        )
    if visible := course.grading.visible:
        yield (
            f"A visible gold question on the equivalence of two other sentences was part of "
            f"{count(visible, 'writing task')}."
        )
    yield f"Workers missed {course.grading.missed:,} of {count(course.grading.answers, 'graded gold question')}."
    if course.grading.retired:
        yield f"We retired {count(course.grading.retired, 'gold unit')} after use, and struck those grades."
    yield (
        f"The gold rule was to exclude a worker, with their work, for missing more than "
        f"{campaign.gold_max_miss * 100:g}% of their gold questions."
    )
    if runs.is_judged(campaign):
        yield (
            "To catch workers who begin to give one answer to everything, the rule was also to exclude anyone past "
            f"probation who wrongly accepted {runs.TOO_MANY} of the last {runs.LENGTH} bad gold items that they saw, "
            f"or wrongly rejected {runs.TOO_MANY} of the last {runs.LENGTH} good ones."
        )


def _gold_units(facts: Facts) -> Iterator[str]:
    if starter := facts.gold.get("model-labelled"):
        used = sum(facts.gold.values())
        which = f"All gold used ({count(used, 'unit')})"
        which = which if starter == used else f"Of {count(used, 'gold unit')} used, {starter:,}"
        yield f"{which} came from Retold's model-labelled starter set, which a language model wrote and labelled."
    if harvested := facts.gold.get(harvest.ORIGIN):
        yield (
            f"Of the gold units, {were(harvested)} taken from this campaign's questions on which trusted judges all "
            f"agreed, at least {harvest.BACKERS_NEEDED[True]} on a yes and {harvest.BACKERS_NEEDED[False]} on a no; "
            "answers to them are not among the votes."
        )
    if struck := facts.course.grading.struck:
        yield f"We struck {count(struck, 'unit')} taken from such questions, with any grades, as unreliable."


def workers(facts: Facts) -> Iterator[str]:
    report, standing = facts.report, facts.course.standing
    noun = "simulated worker" if report["origin"] == "simulated" else "worker"
    excluded = standing.failed_gold + standing.excluded_by_hand + standing.denied
    yield (
        f"In all, {count(sum(report['workers'].values()), noun)} took part, of whom "
        f"{were(excluded) if excluded else 'none was'} excluded and {facts.withdrew or 'none'} withdrew"
        f"{' or had their data erased' if facts.erased else ''}."
    )
    if standing.failed_gold:
        yield f"The gold rule excluded {count(standing.failed_gold, noun)}."
    if standing.excluded_by_hand:
        yield f"A researcher excluded {count(standing.excluded_by_hand, noun)} by hand."
    if standing.denied:
        yield f"We excluded {count(standing.denied, noun)} whose submission Prolific did not confirm."
    if standing.reinstated:
        against = standing.reinstated_against_gold
        despite = f", of whom the gold rule would exclude {against:,}" if against else ""
        yield f"A researcher reinstated {count(standing.reinstated, noun)} by hand{despite}."
    if facts.recruited:
        yield f"We recruited {listed([f'{count(n, noun)} {way}' for way, n in facts.recruited.items()])}."
