import pytest

from hits.db import rows  # noqa: TID251 (its writes must count too)
from hits.db.locking import locked
from hits.models import Change, Pool

WRITES = {
    "create": lambda pool: Change.objects.create(pool=pool, topic=2),
    "update": lambda pool: Change.objects.update(topic=2),
    "delete": lambda pool: Change.objects.all().delete(),
    "plain insert": lambda pool: rows.insert(Change(pool=pool, topic=2)),
    "plain update": lambda pool: rows.update(Change.objects.get(), "topic"),
    "batch": lambda pool: rows.insert_all(Change(pool=pool, topic=n) for n in range(rows.FEW + 1)),
    "counter": lambda pool: setattr(pool, "next_ticket", 9),
}


@pytest.fixture
def pool(transactional_db):
    return Change.objects.create(pool=Pool.objects.create(name="A pool"), topic=1).pool


@pytest.mark.parametrize("write", WRITES)
def test_any_write_under_the_lock_raises_the_revision(pool, write):
    with locked(pool.pk) as held:
        WRITES[write](held)
    assert Pool.objects.get().revision == 1


def test_reading_does_not_and_nor_does_a_write_that_finds_no_row(pool):
    with locked(pool.pk):
        assert rows.first(Change, "topic = %s", 1)
        Change.objects.filter(topic=2).update(topic=3)
        Change.objects.filter(topic=2).delete()
    assert Pool.objects.get().revision == 0
