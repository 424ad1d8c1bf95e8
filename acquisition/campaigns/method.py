"""A campaign's side of `lifecycle.Method`."""

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q

from acquisition.campaigns import candidate_checks, drafts, estimates, gold, machine_chains, meaning_trial, sources
from acquisition.campaigns.estimates import topic_cost
from acquisition.campaigns.instructions import default_texts
from acquisition.campaigns.invariants import chain_faults as faults
from acquisition.campaigns.reconciling import reconcile
from acquisition.campaigns.utterances import source_columns
from acquisition.models import Campaign, Chain, Sentence
from hits.db.locking import needs_lock
from scoring import meaning

__all__ = ["check_settings", "default_texts", "faults", "obstacles", "reconcile", "start", "topic_cost", "wind_up"]

MOST_PARAPHRASES_A_CHAIN = 5000


def check_settings(campaign: Campaign) -> None:
    drafts.check_settings(campaign)
    if sum(estimates.paraphrases_by_round(campaign)) > MOST_PARAPHRASES_A_CHAIN:
        raise ValidationError(
            {"rounds": f"One source would get over {MOST_PARAPHRASES_A_CHAIN:,} paraphrases. Lower rounds or keep."}
        )


def obstacles(campaign: Campaign) -> list[str]:
    found = []
    if not campaign.chains.exists():
        found.append("There are no sources. Upload some sentences.")
    found += source_columns.obstacles(campaign) + drafts.obstacles(campaign)
    if missing := gold.shortfall(campaign):
        found.append(f"There is too little gold. Upload {'; '.join(missing)}. Or turn gold off.")
    smallest = estimates.smallest_crowd(campaign)
    if campaign.crowd_size is not None and campaign.crowd_size < smallest:
        found.append(
            f"These settings need at least {smallest} people, and the crowd size is {campaign.crowd_size}. "
            "Expect more people, or lower the votes, the rounds or the independence."
        )
    if campaign.meaning_check and not meaning.is_installed():
        found.append("The meaning check needs the extra retold[meaning]. Install it, or turn the check off.")
    elif campaign.meaning_check and (error := meaning_trial.failure(campaign)):
        found.append(f"The last try failed. {error} Or turn the meaning check off.")
    return found


@needs_lock
def start(campaign: Campaign) -> None:
    if campaign.independence == Campaign.Independence.FRESH_EYES and campaign.crowd_size is None:
        campaign.crowd_size = estimates.smallest_crowd(campaign)
        campaign.save(update_fields=["crowd_size"])
    campaign.text_words = estimates.mean_words(campaign)
    campaign.save(update_fields=["text_words"])
    source_columns.drop_absent(campaign)
    if campaign.judge_columns and campaign.independence != Campaign.Independence.NONE:
        campaign.guards_answers = True
        campaign.save(update_fields=["guards_answers"])
    gold.prepare(campaign)
    sources.post_first_hits(campaign)
    if campaign.has_machines:
        candidate_checks.examine_again(campaign)
        machine_chains.refresh(campaign)


@needs_lock
def wind_up(campaign: Campaign) -> None:
    # A finished chain is cut short too, if all its survivors were waiting for new votes.
    last = Sentence.objects.filter(chain=OuterRef("pk"), round=OuterRef("round"))
    pending, accepted = last.filter(status=Sentence.Status.PENDING), last.filter(status=Sentence.Status.ACCEPTED)
    unfinished = Q(end="") | Q(Exists(pending), ~Exists(accepted), end=Chain.End.FINISHED)
    machine_chains.with_peoples(campaign).filter(unfinished).update(end=Chain.End.CLOSED)
    for written in (campaign.sentences.all(), machine_chains.sentences(campaign)):
        written.filter(status=Sentence.Status.PENDING).update(status=Sentence.Status.UNJUDGED)
