"""Where a release's exports were wrong, and what they are now. `CHANGELOG.md` tells users of each."""

from decimal import Decimal

from tests.promises.later_studies import INTENTS

# The writer's 20 calls, of 100 tokens at 2 and 20 at 10 for a million, lay outside the budget.
TOKENS = Decimal("0.008")


def mend(exports):
    for route, content in exports.items():
        if route.endswith("campaign.json"):
            del content["version"]  # of the format, which may move on
        elif route.endswith("report/"):
            _forget_intervals(content)
        elif "corpus.jsonl" in route:
            _hide_the_withdrawn(content)
        elif "/chains/" in route:
            _hide_the_withdrawn(content["paraphrases"])
    if any(row["n"] and not row["system"] for row in exports["jobs/rating/results.jsonl"]):
        exports["jobs/rating/report/"]["rating"]["systems"].insert(0, {"system": ""})  # those pairs had no line
    if INTENTS in exports:
        report = exports[f"{INTENTS}report/"]
        _add(exports[INTENTS], spent=TOKENS, committed=TOKENS)
        _add(exports[f"{INTENTS}pay/"], spent=TOKENS, left=-TOKENS)
        _add(report["cost"], spent=TOKENS, outside_rounds=TOKENS, machines=TOKENS)
        report["progress"] = (17 + 20) / (20 + 20 + 20 + 2)  # of people's chains and three systems'


def mend_tables(tables, exports):
    tables.pop("acquisition_snapshot")  # figures with the old intervals, which are counted again
    if INTENTS in exports:
        [pool] = (row for row in tables["hits_pool"] if row["name"] == exports[INTENTS]["name"])
        pool["spent"] += int(TOKENS * 10**6)
        pool["committed"] += int(TOKENS * 10**6)
    return tables


def _add(row, **amounts):
    row.update({name: str(Decimal(row[name]) + amount) for name, amount in amounts.items()})


def _forget_intervals(value):
    """They took the paraphrases of one source for independent."""
    if isinstance(value, dict):
        for name in ("intervals", "low", "high"):
            value.pop(name, None)
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        _forget_intervals(part)


def _hide_the_withdrawn(rows):
    for row in rows:
        if row["status"] == "withdrawn" and not row["paraphrase"]:
            row["worker"] = None
