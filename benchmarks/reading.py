"""CPU time to read 100,000 generated rows, and to refuse each input that is past a limit.

`python -m benchmarks.reading [CHECKOUT]` also times another checkout, such as a release, in turns with this one.
"""

import csv
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROWS = 100_000
WORDS = ["the", "river", "bridge,", "café", "opened", "in", "1921", "and", "its", "keeper", "sold", '"maps"']
_READ = """
import sys, time
from acquisition.reading import read_sources
start = time.process_time()
assert len(read_sources(sys.argv[1]).rows) == 100_000
print(time.process_time() - start)
"""
_REFUSE = "import sys; from benchmarks.reading import _measure_refusal; _measure_refusal(sys.argv[1])"


def report(label: str, run: Callable[[], object]) -> None:
    start = time.process_time()
    run()
    print(f"{label:20} {time.process_time() - start:5.2f} s")


def refusal(data: bytes, name: str) -> str:
    """The message with which the reader for this kind of file refuses it."""
    from acquisition.reading import ReadError, read_sources, webanno
    from acquisition.setup import campaign_file

    try:
        if name.endswith(".zip"):
            webanno.read_webanno(io.BytesIO(data), name)
        elif name.endswith(".campaign"):
            campaign_file.load(io.BytesIO(data), None)
        else:
            read_sources(data, name=name, path="texts" if name == "unfolding.json" else None)
    except (ReadError, webanno.WebAnnoError) as error:
        return str(error)
    raise AssertionError(f"{name} was not refused.")


def _measure_refusal(path: str) -> None:
    """The peak is that of the whole process, with Django loaded. Linux only."""
    import django

    django.setup()
    start = time.process_time()
    message = refusal(Path(path).read_bytes(), Path(path).name)
    seconds, peak = time.process_time() - start, Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(f"{seconds:5.2f} s {int(peak) / 1000:4.0f} MB  {message[:70]}")


def _run(script: str, path: Path, checkout: Path = ROOT) -> str:
    settings = {"PYTHONDONTWRITEBYTECODE": "1", "DJANGO_SETTINGS_MODULE": "tests.settings"}
    command = [sys.executable, "-c", script, str(path)]
    return subprocess.check_output(command, cwd=checkout, env=os.environ | settings, text=True).rstrip()


def _files(rows: list[tuple[str, str]]) -> dict[str, bytes]:
    from tests.acquisition.reading.forms import xlsx

    def table(rows: list[tuple[str, str]]) -> bytes:
        out = io.StringIO()
        csv.writer(out).writerows(rows)
        return out.getvalue().encode()

    objects = [{"id": ref, "text": text} for ref, text in rows[1:]]
    plain = [(ref, text.replace('"', "").replace(",", "")) for ref, text in rows]
    return {
        "rows.txt": "\n".join(text for _, text in rows).encode(),
        "rows.csv": table(rows),
        "no-quotes.csv": table(plain),
        "few-quotes.csv": table(rows[:9] + plain[9:]),
        "rows.tsv": "\n".join(map("\t".join, rows)).encode(),
        "rows.jsonl": "\n".join(map(json.dumps, objects)).encode(),
        "rows.json": json.dumps(objects, indent=1).encode(),
        "rows.xlsx": xlsx(rows),
    }


def main() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    from acquisition.campaigns.filters import first_sentence, skip_reason
    from tests.acquisition.reading import oversized

    checkouts = [ROOT, *(Path(argument) for argument in sys.argv[1:2] if Path(argument).is_dir())]
    words = partial(random.Random(0).choices, WORDS, k=25)
    rows = [("id", "text"), *((str(n), f"The {' '.join(words())}.") for n in range(ROWS))]
    with tempfile.TemporaryDirectory() as folder:
        for name, data in _files(rows).items():
            (path := Path(folder, name)).write_bytes(data)
            turns = [[float(_run(_READ, path, checkout)) for checkout in checkouts] for _ in range(3)]
            print(f"{name:20}", *(f"{min(seconds):5.2f} s" for seconds in zip(*turns, strict=True)), flush=True)
        check = partial(skip_reason, min_words=15, self_contained=True, language="en")
        report("filters", partial(list, (check(text) for _, text in rows[1:])))
        report("1,000 first sentences", partial(list, (first_sentence(f"{t} {t}", "en") for _, t in rows[1:1001])))
        for name, (make, _) in oversized.CASES.items():
            (path := Path(folder, name)).write_bytes(make())
            print(f"{name:20}", _run(_REFUSE, path), flush=True)


if __name__ == "__main__":
    main()
