"""Each figure of the report, the dashboard, the card and the LaTeX tables, worked out afresh from a release's rows.

Nothing here calls Retold's own statistics or verdicts.
"""

import html
import json
import re
from collections import Counter, defaultdict
from decimal import Decimal
from statistics import fmean

import pytest

from tests.acquisition.release.releases import rows

KINDS = ("grammaticality", "equivalence")
METRICS = ("pinc", "bleu_divergence", "lesk_divergence")
STUDENT = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622, 2.2281, 2.201, 2.1788, 2.1604)
CENT = Decimal("0.0101")


def mean_of(texts, column):
    """The mean and its bounds, by really leaving out each source."""
    if not texts:
        return None
    mean, sizes = fmean(row[column] for row in texts), Counter(row["source_id"] for row in texts)
    if len(sizes) == 1:
        return [pytest.approx(mean, abs=1e-8), None, None]
    moves = [fmean(row[column] for row in texts if row["source_id"] != source) - mean for source in sizes]
    freedom = max(round(len(texts) ** 2 / sum(size**2 for size in sizes.values())) - 1, 1)
    margin = STUDENT[freedom - 1] * ((len(sizes) - 1) * fmean(move**2 for move in moves)) ** 0.5
    return pytest.approx([mean, max(mean - margin, 0), min(mean + margin, 1)], abs=1e-4)


def in_round(figures, column):
    """A round's mean and bounds, in the form of `mean_of`."""
    return None if figures[column] is None else [figures[column], *(figures["intervals"][column] or [None, None])]


def alpha_of(pairs):
    """Krippendorff's, for two yes-or-no votes an item."""
    yes, votes = sum(map(sum, pairs)), 2 * len(pairs)
    return 1 - (votes - 1) * sum(a != b for a, b in pairs) / (yes * (votes - yes)) if 0 < yes < votes else None


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def table_on_page(page):
    found = re.findall(r"<tr>(.*?)</tr>", re.search(r'id="systems".*?</table>', page, re.S)[0], re.S)
    cells = [[words(cell) for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row, re.S)] for row in found]
    return {label: [re.sub(r" (\S+–\S+)$", r" (\1)", cell) for cell in row] for label, *row in cells[1:]}


def table_on_card(card):
    lines = card.partition("## People and machines")[2].split("\n\n")[2].splitlines()[2:]
    return {label: row for label, *row in (line.strip("| ").split(" | ") for line in lines)}


def table_in_latex(tex):
    lines = [line for line in tex.replace("\\%", "%").replace("--", "–").splitlines() if line.endswith(r" \\")][1:]
    return {label: row for label, *row in (line.removesuffix(r" \\").split(" & ") for line in lines)}


def funnel_on(page):
    """Each step's count, and the number that it says it has lost."""
    steps = re.findall(r"<li>(.*?)</li>", re.search(r'<ol class="funnel">.*?</ol>', page, re.S)[0], re.S)
    found = (re.match(r"\D+ (\d+) \d+%(?: (\d+))?", words(step)) for step in steps)
    return [(int(step[1]), int(step[2] or 0)) for step in found]


class Figures:
    def __init__(self, files, report, page, unusable):
        """`unusable` has, by system, the number of outputs that the test spoiled."""
        self.files, self.report, self.page, self.unusable = files, report, page, unusable
        self.settings, self.shown = (
            json.loads(files["settings.json"]),
            dict(re.findall(r'data-figure="([^"]+)"\s*>(.*?)<', page)),
        )
        self.people, self.machines = rows(files, "paraphrases.jsonl"), rows(files, "machines/paraphrases.jsonl")
        self.votes = defaultdict(list)
        for vote in rows(files, "votes.jsonl") + rows(files, "machines/votes.jsonl"):
            if vote["counted"]:
                self.votes[vote["task"], vote["kind"]].append(vote["label"] == "yes")

    def verdict(self, row, kind):
        votes, lead = self.votes[row["id"], kind], self.settings["vote_lead"]
        margin = 2 * sum(votes) - len(votes)
        decided = margin and (len(votes) >= self.settings["max_votes"] or lead and abs(margin) >= lead)
        ruling = row[f"{kind}_ruling"]
        return ruling if ruling is not None else margin > 0 if decided else None

    def averaged(self, texts, number):
        every = self.settings["validate"] == "end"
        kept = [row for row in texts if (row["status"] != "withdrawn" if every else row["status"] == "accepted")]
        return [row for row in kept if row["round"] == number]

    def check(self):
        published = json.loads(self.files["report.json"])
        assert {name: self.report[name] for name in published.keys() - {"audit"}} | {"audit": None} == published
        self._rounds()
        self._agreement()
        self._funnel()
        self._money()
        self._progress()
        if "systems" in self.report:
            self._comparison()

    def _rounds(self):
        for found in self.report["rounds"]:
            for column in METRICS:
                assert in_round(found, column) == mean_of(self.averaged(self.people, found["round"]), column)
        assert (
            sum(found["written"] for found in self.report["rounds"]) == int(self.shown["written"]) == len(self.people)
        )

    def _agreement(self):
        for kind, found in self.report["agreement"].items():
            asked = [self.votes[row["id"], kind] for row in self.people] if self.settings["max_votes"] > 1 else []
            pairs = [votes[:2] for votes in asked if len(votes) > 1]
            assert (found["alpha"], found["items"]) == (pytest.approx(alpha_of(pairs), abs=1e-8), len(pairs))
            if self.people:
                assert _number(self.shown[f"alpha-{kind}"]) == pytest.approx(alpha_of(pairs), abs=0.0051)

    def _funnel(self):
        distinct = [row for row in self.people if row["status"] not in ("duplicate", "withdrawn")]
        grammatical = [row for row in distinct if self.verdict(row, "grammaticality")]
        equivalent = [row for row in grammatical if self.verdict(row, "equivalence")]
        assert list(self.report["funnel"].values()) == list(map(len, (self.people, distinct, grammatical, equivalent)))
        if self.people:
            assert {step: int(self.shown[f"funnel-{step}"]) for step in self.report["funnel"]} == self.report["funnel"]
            steps = funnel_on(self.page)
            assert all(before - lost == left for (before, _), (left, lost) in zip(steps, steps[1:], strict=False))
            percents = list(map(int, re.findall(r'muted share">(\d+)%', self.page)))
            assert percents == pytest.approx([100 * left / len(self.people) for left, _ in steps], abs=0.51)

    def _money(self):
        cost, shown = self.report["cost"], self.shown
        spent, accepted = Decimal(cost["spent"]), int(shown["accepted"])
        assert sum(map(Decimal, cost["by_use"].values())) == spent
        assert sum(Decimal(found["cost"]) for found in self.report["rounds"]) + Decimal(cost["outside_rounds"]) == spent
        on_people = Decimal(shown.get("on-people", shown["spent"]))
        assert abs(on_people + Decimal(shown.get("on-machines", 0)) - Decimal(shown["spent"])) <= CENT
        if accepted:
            assert abs(Decimal(shown["per-accepted"]) - on_people / accepted) <= CENT / accepted + CENT / 20
        if "systems" in self.report and spent:
            left_out = re.search(r"also includes ([\d.]+) for gold", words(self.page))
            people, *systems = (Decimal(side["cost"]) for side in self.report["systems"])
            assert abs(people + Decimal(left_out[1] if left_out else 0) - on_people) <= CENT
            assert abs(sum(systems) - Decimal(cost["machines"])) < Decimal("0.0001")

    def _progress(self):
        sides = [side for side in self.report.get("systems", [self.report]) if not side.get("dropped")]
        unfinished = sum(side["chains"]["open"] + side["chains"]["closed"] for side in sides)
        assert (self.shown["progress"] == "100%") == (self.report["progress"] == 1) == (not unfinished)

    def _comparison(self):
        table = table_on_page(self.page)
        assert table == table_on_card(self.files["README.md"]) == table_in_latex(self.files["paper/comparison.tex"])
        header = words(re.search(r'id="systems".*?</thead>', self.page, re.S)[0]).partition("Figure ")[2].split()
        for side in self.report["systems"]:
            own = [row for row in self.machines if row["system"] == side["name"]]
            cells = {}
            if side["name"] in header:
                cells = {label: row[header.index(side["name"])] for label, row in table.items()}
            self._side(side, self.people if side["kind"] == "people" else own, cells)

    def _side(self, side, texts, cells):
        unusable = self.unusable[side["name"]]
        outputs = [row for row in texts if row["status"] != "withdrawn"]
        distinct = [row for row in outputs if row["status"] != "duplicate"]
        sound = [row for row in distinct if self.verdict(row, "grammaticality") is not False]
        grammar, meaning = (
            [(row["source_id"], verdict) for row in found if (verdict := self.verdict(row, kind)) is not None]
            for found, kind in zip((distinct, sound), KINDS, strict=True)
        )
        shares = [fmean(verdict for _, verdict in found) if found else None for found in (grammar, meaning)]
        acceptance = len(distinct) / (len(outputs) + unusable) if outputs or unusable else None
        for share in shares:
            acceptance = acceptance and (None if share is None else acceptance * share)
        accepted = sum(row["status"] == "accepted" for row in texts)
        if distinct and len(grammar) == len(distinct) and len(meaning) == len(sound):
            assert acceptance == pytest.approx(accepted / (len(outputs) + unusable))
        labels = {
            "grammatical": "Grammatical, %",
            "equivalent": "Equivalent, %",
            "acceptance": "Accepted, % of outputs",
        }
        for (name, label), share in zip(labels.items(), [*shares, acceptance], strict=True):
            found = side[name] or {"mean": None, "low": None}
            assert found["mean"] == pytest.approx(share, abs=1e-8)
            assert found["low"] is None or found["low"] <= found["mean"] <= found["high"] > found["low"]
            assert _number(cells.get(label, "–")) == (None if share is None else pytest.approx(100 * share, abs=0.501))
        for name, found in {"grammatical": grammar, "equivalent": meaning}.items():
            assert not found or (side[name]["low"] is None) == (len(dict(found)) == 1)
            assert not cells or cells[f"Found {name}"] == f"{sum(verdict for _, verdict in found)} of {len(found)}"
        for found in side["rounds"]:
            for column in METRICS:
                expected = mean_of(self.averaged(texts, found["round"]), column)
                assert (found[column] and list(found[column].values())) == expected
        counts = Counter({label: int(cell) for label, cell in cells.items() if cell.isdigit()})
        assert (counts["Written"], counts["Accepted"], counts["Unusable"]) == (len(texts), accepted, unusable)
        assert counts["Written"] == sum(counts[label] for label in ("Withdrawn", "Duplicates", "Undecided", "Judged"))


def _number(cell):
    return None if cell == "–" else float(cell.split()[0])
