"""`rows` and `statements`, directly. `.ci/run` runs this on PostgreSQL too, with and without preparing."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import IntegrityError, connection, connections
from django.db.models import F
from django.utils import timezone

from hits.db import rows, statements
from hits.db.locking import locked
from hits.models import Change, Hit, Pool, Wording

AWKWARD = "100% of '%s' \\ $1; \"é\" 🙂"


@pytest.fixture(params=[True, False], ids=["prepared", "plain"])
def pool(request, transactional_db, settings):
    settings.HITS_PREPARED_STATEMENTS = request.param
    connection.close()
    return Pool.objects.create(name=AWKWARD, fee=Decimal("0.3333"), prices={AWKWARD: 1})


@pytest.fixture
def postgres_pool(pool):
    if connection.vendor != "postgresql":
        pytest.skip("set RETOLD_TEST_DATABASE=postgres")
    return pool


def ask(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


def values(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_a_row_is_read_as_the_orm_reads_it(pool):
    expected = values(Pool.objects.get())
    assert values(rows.get(Pool, pool.pk)) == values(rows.among(Pool, "id", [pool.pk, 0])[0]) == expected
    assert rows.first(Pool, "name = %s", "other") is None and rows.among(Pool, "id", []) == []
    with pytest.raises(Pool.DoesNotExist):
        rows.get(Pool, 0)


def test_an_outer_join_gives_none_for_what_is_missing(pool):
    join = rows.Join("hits_pool p LEFT JOIN hits_hit h ON h.pool_id = p.id WHERE p.id = %s", "p.name", p=Pool, h=Hit)
    assert join.first(pool.pk) == [AWKWARD, pool, None]
    assert join.first(0) == [None, None, None]


@pytest.mark.parametrize("count", [1, rows.FEW + 1])
def test_few_or_many_rows_are_written_as_the_orm_writes_them(pool, count):
    with locked(pool.pk):
        rows.insert_all(Hit(pool=pool, kind="k", topic=n, payload={"a": AWKWARD}) for n in range(count))
        hits = list(Hit.objects.order_by("id"))
        for hit in hits:
            hit.explanation, hit.expected = AWKWARD, {"answer": hit.topic % 2 == 0}
        rows.update_all(hits, "explanation", "expected")
    stored = Hit.objects.order_by("id").values_list("topic", "payload", "explanation", "expected")
    assert list(stored) == [(n, {"a": AWKWARD}, AWKWARD, {"answer": n % 2 == 0}) for n in range(count)]


def test_rows_that_are_alike_keep_their_order_and_their_values(pool):
    varying = [(n, timezone.now() + timedelta(days=n), f"{AWKWARD}{n}") for n in (3, 1, 2)]
    rows.insert_like(Change(pool=pool, failures=7), ("topic", "due_at", "error"), varying)
    assert list(Change.objects.filter(failures=7).order_by("id").values_list("topic", "due_at", "error")) == varying


def test_an_insert_learns_its_id_and_its_time(pool):
    before = timezone.now()
    wording = rows.insert(Wording(pool=pool, version=1, texts={}))
    assert before <= Wording.objects.get(pk=wording.pk).created_at <= timezone.now()


def test_an_expression_is_refused_by_name(pool):
    pool.spent = F("spent") + 1
    with pytest.raises(TypeError, match="spent holds an expression"):
        rows.update(pool, "spent")


def test_a_broken_constraint_undoes_the_whole_block_and_leaves_nothing_waiting(pool):
    with pytest.raises(IntegrityError), locked(pool.pk):
        rows.insert_all([Change(pool=pool, topic=1)])
        rows.insert_all([Hit(pool=pool, kind="k", payload={}, seats=1, taken=2)])
    with locked(pool.pk):
        assert not Change.objects.exists() and not Hit.objects.exists()


def test_writes_wait_for_the_next_statement_and_keep_their_order(postgres_pool, django_assert_num_queries):
    with locked(postgres_pool.pk) as pool:
        rows.update(pool, "spent")  # the first use may prepare it
        with django_assert_num_queries(0):
            for pool.spent in (5, 6):
                rows.update(pool, "spent")
        assert Pool.objects.get().spent == 6


def test_statements_are_prepared_once_or_not_at_all(postgres_pool, settings):
    for _ in range(3):
        statements.fetch(connections["default"], "SELECT name FROM hits_pool WHERE id = %s", [postgres_pool.pk])
    assert ask("SELECT COUNT(*) FROM pg_prepared_statements") == int(settings.HITS_PREPARED_STATEMENTS)


def test_the_connection_keeps_its_own_way_of_planning(postgres_pool, settings):
    with locked(postgres_pool.pk):
        assert ask("SHOW plan_cache_mode") == ("force_generic_plan" if settings.HITS_PREPARED_STATEMENTS else "auto")
    rows.get(Pool, postgres_pool.pk)
    assert ask("SHOW plan_cache_mode") == "auto"


def test_a_locked_write_is_on_disk_when_its_block_ends_and_needs_no_special_right(postgres_pool):
    """The lock is freed before the log is flushed, but the caller must not go on until then."""
    for _ in range(5):  # PostgreSQL flushes by itself only every 200 ms
        with locked(postgres_pool.pk) as pool:
            Change.objects.create(pool=pool, topic=1)
            written = ask("SELECT pg_current_wal_insert_lsn()")
        assert ask(f"SELECT pg_current_wal_flush_lsn() > '{written}'")
    assert ask("SHOW synchronous_commit") == "on"
    assert ask(
        "SELECT bool_and(has_function_privilege('public', oid, 'EXECUTE')) FROM pg_proc"
        " WHERE proname = 'pg_logical_emit_message'"
    )
