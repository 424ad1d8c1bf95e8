"""Three rounds of a real local model, as a machine writer of a throwaway campaign. Nobody judges."""

import argparse
import logging
import os
import random
import tempfile
import time
from urllib.parse import urlsplit

import django

from benchmarks.evidence import asset_rewrites, data_folder, print_table

COLUMNS = {"pinc": "PINC", "bleu_divergence": "BLEU divergence", "meaning": "Meaning score"}


def _run(url: str, model: str, size: int, paraphrases: int, tagged: bool) -> None:
    from django.core.management import call_command

    from acquisition import reports
    from acquisition.background import errands, work
    from acquisition.campaigns import machine_chains, sources
    from acquisition.machines import calls, prompts, systems
    from acquisition.models import Campaign
    from acquisition.reading import SourceRow
    from acquisition.studies import lifecycle

    call_command("migrate", verbosity=0)
    settings = {"validate": "end", "meaning_check": True, "gold_min_seen": 0, "gold_rate": 0.0}
    settings["paraphrases_per_input"] = paraphrases
    campaign = lifecycle.create(Campaign, {"name": "Writer", "slug": "writer", **settings}, None)
    rows = [SourceRow(line, text, "", {}) for line, (text, _) in enumerate(asset_rewrites(data_folder()), 1)]
    usable = [item for item in sources.screen(campaign, rows) if not item.reason]
    sources.add(campaign, random.Random(0).sample(usable, size), None)
    values = {"name": "model", "base_url": url, "model": model, "temperature": 0.7, "seed": 0, "max_tokens": 96}
    if not tagged:
        instructions = prompts.default(campaign).rpartition("Write in the text's language")[0]
        values["prompt"] = f"{instructions}Reply with your rewrite alone, in the text's language."
    writer = systems.add_writer(campaign, values, None)
    campaign = lifecycle.launch(campaign, None)
    while campaign.changes.exists() or calls.owing().exists():
        work.sweep()
        if not errands.run_next():
            time.sleep(0.1)
        writer.refresh_from_db()
        if writer.halted or writer.failures >= calls.FAILURES_TO_TELL:
            raise SystemExit(writer.error)
        if failing := campaign.changes.exclude(error="").first():
            raise SystemExit(failing.error)

    def cells(row: dict) -> list[str]:
        flagged = machine_chains.sentences(campaign).filter(round=row["round"], flagged=True).count()
        means = ("{mean:.2f} ({low:.2f}–{high:.2f})".format(**row[name]) if row[name] else "–" for name in COLUMNS)
        return [str(row["round"]), str(row["averaged"]), *means, str(flagged)]

    found = reports.report(campaign)["systems"][1]
    print_table(["Round", "Texts", *COLUMNS.values(), "Flagged"], map(cells, found["rounds"]))
    print(f"\n{found['writer']}\n{found['statuses']}")
    call_command("verify")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="of a server that you have started, up to and with /v1")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--sources", type=int, default=20)
    parser.add_argument("--paraphrases", type=int, default=1, help="of each input")
    parser.add_argument(
        "--tagged", action="store_true", help="ask for the default prompt's tag, which small models miss"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="retold-writer-") as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(RETOLD_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="acquisition.config.settings")
        os.environ["RETOLD_OUTBOUND_ALLOW"] = urlsplit(options.url).netloc
        django.setup()
        logging.disable(logging.INFO)
        _run(options.url, options.model, options.sources, options.paraphrases, options.tagged)


if __name__ == "__main__":
    main()
