"""Compare what a paid study with a priced writer says it spent with what the two stand-ins charged."""

import argparse
import shutil
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks.evidence import print_table
from benchmarks.paid.child import Child
from tests.support import chat as stand_in

HOUR = 3600
PRICES = {"input_price": "2.50", "output_price": "10"}


def measure(folder: Path, sources: int, seed: int, kill: bool) -> tuple[list[str], bool]:
    with stand_in.running() as chat:
        site = Child(folder / "site", RETOLD_OUTBOUND_ALLOW=chat.place)

        def die_in_mid_call(request: dict[str, Any]) -> Any:
            site.process.kill()
            return chat.rewrite(request)

        if kill:
            chat.script += [chat.rewrite] * sources + [die_in_mid_call]
        writer = {"name": "Tiny", "base_url": chat.url, "model": "tiny", **PRICES}
        run = site.run("study.run", sources=sources, seed=seed, preset="paid", returning=True, kill=kill, writer=writer)
        spent, budget = Decimal(run["spent"]), Decimal(str(run["estimate"][1]))
        prolific, tokens, calls = Decimal(run["cost_on_prolific"]), chat.charged(*PRICES.values()), len(chat.requests)

        restored = Child(folder / "restored", RETOLD_OUTBOUND_ALLOW=chat.place)
        shutil.copy(folder / "site" / "prolific.pickle", folder / "restored")
        file, now = str(folder / "site" / "midway.backup"), round(run["hours"] * HOUR) + HOUR
        waiting = restored.run("restored.run", file=file, now=now, confirm=False)
        called = waiting["calls"] + len(chat.requests) - calls
        confirmed = restored.run("restored.run", file=file, now=now + 2 * HOUR, confirm=True)

    charged, twice = prolific + tokens, Decimal(waiting["paid"]) + Decimal(confirmed["paid"])
    agree = spent >= charged if kill else spent == charged
    is_right = run["finished"] and run["killed"] == kill and agree and spent <= budget
    waited = not called and not twice and waiting["payout"] == 409 and confirmed["calls"] > 0
    figures = (seed, "yes" if run["killed"] else "no", prolific, tokens, spent, spent - charged, budget, called, twice)
    return [str(figure) for figure in figures], is_right and waited


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paid.ledger", description=__doc__)
    parser.add_argument("--seeds", type=int, default=2, help="the server is killed in mid-call in every second one")
    parser.add_argument("--sources", type=int, default=20)
    options, runs = parser.parse_args(), []
    for seed in range(options.seeds):
        with tempfile.TemporaryDirectory(prefix="retold-paid-") as folder:
            runs.append(measure(Path(folder), options.sources, seed, kill=seed % 2 == 1))
    print(f"{options.sources} sources, in USD. The crowd is simulated.\n")
    money = ["Prolific charged", "The writer charged", "Spent", "Over the charges", "Budget"]
    print_table(["Seed", "Killed", *money, "Calls after a restore", "Paid twice"], [row for row, _ in runs])
    sys.exit(None if all(is_right for _, is_right in runs) else "A study did not finish, or its money is wrong.")


if __name__ == "__main__":
    main()
