"""Campaigns with chosen texts and verdicts, and their releases."""

import io
import json
import zipfile

from acquisition import release
from acquisition.background import work
from hits.work import answering, joining
from tests.support.campaigns import make_campaign

AWKWARD = [
    '"It is late, he said',
    'and\tthen\nshe said no"',
    "NA",
    "=SUM(A1) \u2028 <b>&amp; 100% \\input{x} 橋",
    "007",
]


def work_on(campaign, write, equivalent=lambda text: True, *, people=1, tasks=10_000, simulated=False):
    """People take turns until no task is left. `write` gets the input and the number of tasks done so far."""
    workers = [joining.join(campaign, f"person-{number}", simulated=simulated) for number in range(people)]
    done = 0
    while done < tasks and (held := [task for worker in workers if (task := answering.ask(worker))]):
        for task in held:
            shown, done = task.shown, done + 1
            answer = {"text": write(shown["input"], done)} if "input" in shown else {}
            if "a" in shown:
                answer["answer"] = "b" not in shown or equivalent(shown["b"])
            answering.submit(task, answer)
        work.drain()
    return workers


def varied(text, number):
    """From nearly all of the input's words to nearly none. One in three is marked to be judged not equivalent."""
    words = [word for word in text.split() if word != "wrong"]
    return " ".join([*words[: 2 + number * 7 % 22], f"new{number}", *(["wrong"] * (number * 5 % 7 < 2))])


def worked_campaign(sources=3, *, people=1, tasks=10_000, simulated=False, **values):
    campaign = make_campaign(sources, preset="pilot", **{"rounds": 2, "paraphrases_per_input": 2} | values)
    work_on(campaign, varied, lambda text: "wrong" not in text, people=people, tasks=tasks, simulated=simulated)
    return campaign


def awkward_campaign(**values):
    """One chain whose paraphrases are `AWKWARD`, all accepted."""
    campaign = make_campaign(
        [AWKWARD[0] + " again"],
        preset="pilot",
        rounds=1,
        paraphrases_per_input=len(AWKWARD),
        min_words=0,
        self_contained=False,
        **values,
    )
    texts = iter(AWKWARD)
    work_on(campaign, lambda text, number: next(texts), people=len(AWKWARD))
    return campaign


def zipped(campaign):
    return b"".join(release.build(campaign))


def opened(content):
    """The files that are text."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist() if not name.endswith(".parquet")}


def files_of(campaign):
    return opened(zipped(campaign))


def unpacked(campaign, folder):
    zipfile.ZipFile(io.BytesIO(zipped(campaign))).extractall(folder)
    return folder


def rows(files, path):
    return [json.loads(line) for line in files.get(path, "").splitlines()]
