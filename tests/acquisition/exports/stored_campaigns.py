"""Random campaigns, as rows that release db2cfcb could have stored."""

import random

from django.utils import timezone

from acquisition.models import Campaign, Chain, Sentence
from hits.models import Worker
from tests.support.campaigns import make_campaign

ENDS = ["finished", "no_survivor", "skipped", "ended", "closed"]
STATUSES = ["accepted", "accepted", "not_equivalent", "ungrammatical", "unjudged", "withdrawn"]
SCORES = dict.fromkeys(("pinc", "bleu_divergence", "lesk_divergence", "length_ratio", "score"), 0.5)


def stored_campaign(seed):
    """Open or ended, with or without groups, repeated sources, sources without work and a writer who withdrew."""
    chance = random.Random(seed)
    campaign = make_campaign(0, launch=False, slug=f"s{seed}", group_column=chance.choice(["", "intent"]))
    Campaign.objects.filter(pk=campaign.pk).update(state="running")
    consent = campaign.wording
    writers = [
        Worker.objects.create(pool=campaign, consent=consent, token=f"{seed} {n}", pseudonym=f"w{n}", withdrawn_at=when)
        for n, when in enumerate([None, None, timezone.now()])
    ]
    ends, worked, keys = ENDS + [""] * (chance.random() < 0.25), chance.choice([0.15, 0.5, 1]), []
    for number in range(chance.choice([2, 3, 5, 8, 15, 25, 40])):
        is_repeat = keys and chance.random() < 0.15
        keys.append(f"{chance.choice(keys)[:32]}-{number + 1}" if is_repeat else f"{chance.getrandbits(128):032x}")
        extra = chance.choice([{"intent": "a"}, {"intent": "a"}, {"intent": "b"}, {}])
        chain = Chain.objects.create(campaign=campaign, source="s", key=keys[-1], extra=extra, end=chance.choice(ends))
        if chance.random() < worked:
            status, worker = chance.choice(STATUSES), chance.choice(writers)
            Sentence.objects.create(campaign=campaign, chain=chain, worker=worker, round=1, status=status, **SCORES)
    return campaign
