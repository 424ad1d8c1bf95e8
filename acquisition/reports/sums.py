"""The passes over a campaign's rows that its figures come from.

Scores are summed as whole numbers of 1/SCALE: a sum of floats would depend on the order of the rows.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import connection

from acquisition.campaigns.new_sentences import METRICS
from acquisition.models import WRITE, Campaign, Chain, Sentence
from acquisition.reports.shapes import LengthBin
from hits.models import Assignment, Hit, Sitting
from scoring.intervals import Sums

Row = dict[str, Any]
SCALE = 10**12
BEST = "best"
GAINED = ("pinc", "lesk_divergence")
VOTES = ("grammaticality_yes", "grammaticality_no", "grammaticality_ruling", "equivalence_yes", "equivalence_no")
SHORTEST, LONGEST = 5, 15  # tenths of the source's length; the outer bins take all beyond them
_SENTENCES, _CHAINS, _ASSIGNMENTS, _HITS = (model._meta.db_table for model in (Sentence, Chain, Assignment, Hit))
MACHINES = 0  # in place of a round, for the judging of all their texts


def _select(sql: str, *parameters: Any) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [
            {name: int(value) if name.endswith(("_sum", "_squares")) else value for name, value in pairs}
            for pairs in (zip(names, row, strict=True) for row in cursor.fetchall())
        ]


def _sum(expression: str) -> str:
    return f"SUM(CAST(ROUND({expression} * {SCALE}) AS BIGINT))"


def paraphrases(campaign: Campaign) -> list[Row]:
    """One row for all paraphrases that are alike in round, status and votes, with their number `n`."""
    alike = ", ".join(("round", "status", "advanced", "entry", *VOTES))
    length = f"{_sum('length_ratio')} AS length_ratio_sum"
    sql = f"SELECT {alike}, COUNT(*) AS n, {length} FROM {_SENTENCES} WHERE campaign_id = %s GROUP BY {alike}"
    groups = _select(sql, campaign.pk)
    for group in groups:  # SQLite has no booleans
        if group["grammaticality_ruling"] is not None:
            group["grammaticality_ruling"] = bool(group["grammaticality_ruling"])
    return groups


def divergences(campaign: Campaign, statuses: Sequence[str]) -> dict[tuple[int, str], list[Sums]]:
    """By round and column, what the mean over these paraphrases needs. `BEST` is each chain's highest value."""
    means = {name: f"CAST({_sum(name)} AS DOUBLE PRECISION) / COUNT(*) / {SCALE}" for name in METRICS.values()}
    means[BEST] = f"MAX({METRICS[campaign.charted_metric]})"
    of_chains = (
        f"SELECT round, COUNT(*) AS texts, {', '.join(f'{sql} AS {name}' for name, sql in means.items())} "
        f"FROM {_SENTENCES} WHERE campaign_id = %s AND status IN ({', '.join(['%s'] * len(statuses))}) "
        "GROUP BY chain_id, round"
    )
    moments = ", ".join(f"{_sum(name)} AS {name}_sum, {_sum(f'{name} * {name}')} AS {name}_squares" for name in means)
    sql = f"SELECT round, texts, COUNT(*) AS n, {moments} FROM ({of_chains}) AS chains GROUP BY round, texts"
    found = defaultdict(list)
    for row in _select(sql, campaign.pk, *map(str, statuses)):
        for name in means:
            size = 1 if name == BEST else row["texts"]
            total, squares = size * row[f"{name}_sum"] / SCALE, size**2 * row[f"{name}_squares"] / SCALE
            found[row["round"], name].append(Sums(size, row["n"], total, squares))
    return found


def against_round_1(campaign: Campaign, statuses: Sequence[str]) -> list[Row]:
    """One row for the `n` chains that are alike in a later round and in how many of their first texts passed.

    That number is `passed` in the round, and `first_passed` in round 1. For the `paired` ones, which have paraphrases
    with these statuses in both, the row has the sums of what their mean scores gained.
    """
    among = f"FILTER (WHERE status IN ({', '.join(['%s'] * len(statuses))}))"
    means = (
        f"CAST({_sum(name)} {among} AS DOUBLE PRECISION) / COUNT(*) {among} / {SCALE} AS {name}" for name in GAINED
    )
    of_chains = (
        f"SELECT chain_id, round, {_first_passed(campaign.paraphrases_per_input)} AS passed, {', '.join(means)} "
        f"FROM {_SENTENCES} s WHERE campaign_id = %s AND status <> 'withdrawn' GROUP BY chain_id, round"
    )
    gains = ", ".join(f"{name} - FIRST_VALUE({name}) OVER chain AS {name}" for name in GAINED)
    beside = (
        f"SELECT round, passed, FIRST_VALUE(round) OVER chain AS first_round, FIRST_VALUE(passed) OVER chain AS "
        f"first_passed, {gains} FROM ({of_chains}) AS chains WINDOW chain AS (PARTITION BY chain_id ORDER BY round)"
    )
    moments = ", ".join(
        f"COALESCE({_sum(name)}, 0) AS {name}_sum, COALESCE({_sum(f'{name} * {name}')}, 0) AS {name}_squares"
        for name in GAINED
    )
    sql = (
        f"SELECT round, passed, first_passed, COUNT(*) AS n, COUNT(pinc) AS paired, {moments} FROM ({beside}) AS gains "
        "WHERE round > 1 AND first_round = 1 GROUP BY round, passed, first_passed"
    )
    return _select(sql, *[*map(str, statuses)] * 2 * len(GAINED), campaign.pk)


def _first_passed(texts: int) -> str:
    """Of the first `texts` in a round of a chain `s`, how many are accepted. Null until all are there and decided.

    Texts beyond those were asked for because too few had passed. Few rounds have any, so few need the second query.
    """
    passed = (
        "CASE WHEN COUNT(*) FILTER (WHERE status IN ('pending', 'unjudged')) = 0 "
        "THEN COUNT(*) FILTER (WHERE status = 'accepted') END"
    )
    first = (
        f"SELECT status FROM {_SENTENCES} t WHERE t.chain_id = s.chain_id AND t.round = s.round "
        f"AND t.status <> 'withdrawn' ORDER BY t.id + 0 LIMIT {texts:d}"  # + 0: never by walking the index of ids
    )
    return (
        f"CASE WHEN COUNT(*) = {texts:d} THEN {passed} "
        f"WHEN COUNT(*) > {texts:d} THEN (SELECT {passed} FROM ({first}) AS firsts) END"
    )


def _over_answers(campaign: Campaign, select: str, rest: str) -> list[Row]:
    """Over the assignments `a` that wrote or judged each paraphrase `s`, by round and kind."""
    start = f"SELECT s.round, {{}} AS kind, {select} FROM {_SENTENCES} s JOIN"
    writing = (
        f"{start.format('%s')} {_ASSIGNMENTS} a ON a.id = s.assignment_id "
        f"WHERE s.campaign_id = %s {rest} GROUP BY s.round"
    )
    judging = (
        f"{start.format('h.kind')} {_HITS} h ON h.topic = s.chain_id AND h.subject = s.id "
        f"JOIN {_ASSIGNMENTS} a ON a.hit_id = h.id WHERE s.campaign_id = %s AND h.pool_id = %s AND h.kind <> %s "
        f"AND a.state = 'submitted' {rest} GROUP BY s.round, h.kind"
    )
    found = _select(writing, WRITE, campaign.pk) + _select(judging, campaign.pk, campaign.pk, WRITE)
    of_machines = (
        f"SELECT {MACHINES} AS round, h.kind AS kind, {select} FROM {_HITS} h JOIN {_CHAINS} c ON c.id = h.topic "
        f"JOIN {_ASSIGNMENTS} a ON a.hit_id = h.id WHERE h.pool_id = %s AND c.system_id IS NOT NULL "
        f"AND a.state = 'submitted' {rest} GROUP BY h.kind"
    )
    return found + _select(of_machines, campaign.pk) if campaign.has_machines else found


def work_by_round(campaign: Campaign) -> tuple[Counter[int], Counter[int]]:
    """What writing and judging cost at piece rates, in millionths; and the texts whose writer had seen the source."""
    costs, saw_source = Counter[int](), Counter[int]()
    for row in _over_answers(campaign, "SUM(a.cost) AS cost_sum, COUNT(*) FILTER (WHERE a.saw_source) AS saw", ""):
        costs[row["round"]] += row["cost_sum"]
        saw_source[row["round"]] += row["saw"]
    return costs, saw_source


def tasks_in_sittings(campaign: Campaign) -> dict[tuple[int, str], int]:
    """By round and kind."""
    recruited = f"AND a.worker_id IN (SELECT worker_id FROM {Sitting._meta.db_table} WHERE pool_id = {campaign.pk:d})"
    return {(row["round"], row["kind"]): row["n"] for row in _over_answers(campaign, "COUNT(*) AS n", recruited)}


def lengths(campaign: Campaign) -> list[LengthBin]:
    """Accepted paraphrases by their length over the source's, to the nearest tenth."""
    found = _select(
        f"SELECT FLOOR(length_ratio * 10 + 0.5) AS tenths, COUNT(*) AS n FROM {_SENTENCES} "
        "WHERE campaign_id = %s AND status = 'accepted' GROUP BY 1",
        campaign.pk,
    )
    counts = dict.fromkeys(range(SHORTEST, LONGEST + 1), 0)
    for row in found:
        counts[min(max(int(row["tenths"]), SHORTEST), LONGEST)] += row["n"]
    return [{"ratio": tenths / 10, "count": count} for tenths, count in counts.items()]
