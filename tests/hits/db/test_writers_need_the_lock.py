from concurrent.futures import ThreadPoolExecutor

import pytest

from acquisition.campaigns import sources
from hits import changes, states
from hits.db.locking import creating, locked
from hits.texts import wording
from hits.trust import gold
from hits.work import leasing
from tests.support.campaigns import NO_GOLD, make_campaign

WRITERS = [
    states.pause,
    leasing.reap,
    sources.post_first_hits,
    lambda pool: changes.report(pool.pk, [1]),
    lambda pool: gold.add(pool=pool, new=[]),
    lambda pool: wording.revise(pool, {"consent": "New"}),
]


@pytest.mark.parametrize("write", WRITERS)
def test_a_writer_fails_outside_the_lock_of_its_own_pool(db, write):
    campaign, other = make_campaign(**NO_GOLD), make_campaign(slug="other", **NO_GOLD)
    with locked(campaign.pk):
        pass
    with pytest.raises(RuntimeError, match="needs the lock"):
        write(campaign)
    with locked(other.pk), pytest.raises(RuntimeError, match="needs the lock"):
        write(campaign)


def test_another_threads_lock_does_not_count(db):
    campaign = make_campaign(**NO_GOLD)
    with locked(campaign.pk) as pool, ThreadPoolExecutor() as threads:
        assert "needs the lock" in str(threads.submit(states.pause, pool).exception())


def test_a_committed_pool_cannot_pass_for_one_being_created(transactional_db):
    with pytest.raises(RuntimeError, match="take its lock"), creating(make_campaign(**NO_GOLD)):
        pass
