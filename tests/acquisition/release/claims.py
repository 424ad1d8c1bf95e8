"""Checking each sentence of a methods paragraph against the rows of its release.

A sentence that no check knows is a failure. What a release does not list, such as gold answers, is read from the
campaign's own answers and log.
"""

import json
import re
from collections import Counter, defaultdict
from decimal import Decimal
from statistics import fmean

import pytest

from scoring.agreement import alpha
from tests.acquisition.release.releases import rows

KINDS = ("grammaticality", "equivalence")
CHECKS = {}
FATES = {
    "accepted": "accepted",
    "judged ungrammatical": "ungrammatical",
    "judged not equivalent": "not_equivalent",
    "set aside": "duplicate",
    "removed": "withdrawn",
    "left unjudged": "unjudged",
    "still waiting": "pending",
}
ENDS = {
    "finished": "finished",
    "ended with no": "no_survivor",
    "ended at": "skipped",
    "ended by": "ended",
    "cut short": "closed",
    "still open": "open",
}


def says(pattern, *, when=None):
    """`#` is a number, and `~` ends a noun. The sentence must be there whenever `when` is true."""
    regex = re.compile(pattern.replace("#", r"(\d+|none)").replace("~", "s?"))
    return lambda check: CHECKS.setdefault(regex, (check, when))


def equal(pattern, truth, *, when=None):
    def check(release, *numbers):
        assert list(numbers) == truth(release)

    says(pattern, when=when)(check)


def some(pattern, truth):
    """A sentence with one number, which is there unless that is 0."""
    equal(pattern, lambda release: [truth(release)], when=truth)


def parts(text, names):
    return Counter(
        {names[words]: int(n) for n, words in re.findall(rf"(\d+) (?:was |were )?({'|'.join(names)})", text)}
    )


def uncounted(votes):
    return sum(not vote["counted"] for vote in votes)


def shared_votes(r):
    judges = [vote["worker"] for vote in r.machine_votes if vote["counted"]]
    peoples = {vote["worker"] for vote in r.votes if vote["counted"]}
    return [len(judges), sum(judge in peoples for judge in judges)]


class Release:
    def __init__(self, files, campaign):
        self.files, self.campaign = files, campaign
        self.rows, self.votes = rows(files, "paraphrases.jsonl"), rows(files, "votes.jsonl")
        self.settings, self.report = (json.loads(files[name]) for name in ("settings.json", "report.json"))
        self.sources, self.rewritten = campaign.chains.count(), len({row["source_id"] for row in self.rows})
        self.ends = Counter(chain.end or "open" for chain in campaign.chains.all())
        self.statuses = Counter(row["status"] for row in self.rows)
        self.machine_rows = rows(files, "machines/paraphrases.jsonl")
        self.machine_votes = rows(files, "machines/votes.jsonl")
        self.machine_statuses = Counter(row["status"] for row in self.machine_rows)
        systems = campaign.systems.all()
        self.machine_ends = Counter(c.end or "open" for s in systems if not s.dropped for c in s.chains.all())
        self.unusable = [s.name for s in systems for output in s.outputs.all() if output.outcome in output.UNUSABLE]
        self.questions = defaultdict(list)
        for vote in self.votes:
            if vote["counted"]:
                self.questions[vote["task"], vote["kind"]].append(vote["label"] == "yes")
        self.voted = [row for row in self.rows if any((row["id"], kind) in self.questions for kind in KINDS)]
        most, lead = self.settings["max_votes"], self.settings["vote_lead"]
        self.over = [votes for votes in self.questions.values() if len(votes) > most]
        self.past = [v for v in self.questions.values() if lead and len(v) <= most and abs(2 * sum(v) - len(v)) > lead]
        self.workers = list(campaign.workers.filter(assignments__state="submitted").distinct())
        self.staying = [worker for worker in self.workers if not worker.withdrawn_at]
        self.excluded = [worker for worker in self.staying if not worker.counts]
        moves = campaign.actions.filter(verb__in=["exclude", "reinstate", "follow_gold"]).order_by("id")
        self.moves = {action.detail["worker"]: action.verb for action in moves}
        self.grades = list(campaign.assignments.exclude(gold_correct=None).select_related("gold").order_by("id"))
        self.gold_tasks = list(campaign.assignments.filter(state="submitted").exclude(gold=None).select_related("gold"))
        self.text = files["paper/methods.tex"].replace("\\%", "%").replace("\\ ", " ")

    def moved(self, verb):
        return [worker for worker in self.staying if self.moves.get(worker.pseudonym) == verb]

    def fails_gold(self, worker):
        theirs = [grade.gold_correct for grade in self.grades if grade.worker_id == worker.pk]
        enough = len(theirs) >= self.settings["gold_min_seen"]
        sides = [
            [g.gold_correct for g in self.grades if (g.worker_id, g.gold.expected["answer"]) == (worker.pk, side)]
            for side in (True, False)
        ]
        turned = self.settings["harvest_gold"] and any(side[-6:].count(False) >= 5 for side in sides)
        return enough and (turned or theirs.count(False) > self.settings["gold_max_miss"] * len(theirs))

    def selections(self):
        """The chains in which something advanced, and those of them where the best valid paraphrases did not."""
        alive = ["accepted", "unjudged", "pending"] if self.settings["validate"] == "end" else ["accepted"]
        went_on, departed, keep = set(), set(), self.settings["keep"]
        lacking = set(self.campaign.sentences.filter(lacks_details=True).values_list("id", flat=True))

        def merit(row):
            return row["id"] not in lacking, row["pinc"]

        for chain, number in {(row["source_id"], row["round"]) for row in self.rows if row["advanced"]}:
            written = [row for row in self.rows if (row["source_id"], row["round"]) == (chain, number)]
            taken = [row for row in written if row["advanced"]]
            passed_over = [merit(row) for row in written if row["status"] in alive and not row["advanced"]]
            went_on.add(chain)
            if any(row["status"] not in alive for row in taken) or (
                passed_over and (len(taken) != keep or max(passed_over) > min(map(merit, taken)))
            ):
                departed.add(chain)
        return len(went_on), len(departed)

    def check(self):
        """Returns the patterns that were used."""
        used = set()
        for sentence in self.text.splitlines():
            matches = [(regex, found) for regex in CHECKS if (found := regex.fullmatch(sentence))]
            assert len(matches) == 1, sentence
            regex, found = matches[0]
            given = [0 if part == "none" else int(part) if part and part.isdigit() else part for part in found.groups()]
            try:
                CHECKS[regex][0](self, *given)
            except AssertionError as error:
                raise AssertionError(f"Untrue: {sentence}") from error
            used.add(regex)
            in_card = sentence.replace("``", "“").replace("''", "”")
            assert in_card in self.files["README.md"] and in_card in self.files["croissant.json"]
        assert [regex.pattern for regex, (_, when) in CHECKS.items() if when and when(self) and regex not in used] == []
        self._check_card()
        return used

    def _check_card(self):
        card = self.files["README.md"]
        for name, *cells in re.findall(r"\| `(\w+)` \| (\d+) \| (\d+) \| (\d+) \|", card):
            splits = ("train", "dev", "test")
            if name.endswith(("paraphrases", "votes")):  # one file each; votes have no split, and load as train
                found = rows(self.files, f"{name.replace('machine_', 'machines/')}.jsonl")
                sizes = [sum(row.get("split", "train") == split for row in found) for split in splits]
            else:
                sizes = [len(rows(self.files, f"pairs/{name}/{split}.jsonl")) for split in splits]
            assert list(map(int, cells)) == sizes
        if any(row["label"] is not None for row in self.rows):
            empty = not rows(self.files, "pairs/natural/train.jsonl")
            assert empty == ("The train split is empty" in card)
        assert len({(row["source_id"], row["split"]) for row in self.rows}) == self.rewritten
        every = "paraphrases written in each round" in card
        averaged = [
            row for row in self.rows if (row["status"] != "withdrawn" if every else row["status"] == "accepted")
        ]
        by_round = [[row for row in averaged if row["round"] == n + 1] for n in range(self.settings["rounds"])]
        assert f"| Paraphrases | {' | '.join(str(len(found)) for found in by_round)} |" in card
        for title, column in {"PINC": "pinc", "BLEU": "bleu_divergence", "Lesk": "lesk_divergence"}.items():
            cells = re.search(rf"^\| {title} \| (.*) \|$", card, re.M)[1].split(" | ")
            means = [fmean(row[column] for row in found) if found else None for found in by_round]
            assert [None if cell == "–" else float(cell) for cell in cells] == pytest.approx(means, abs=0.0051)
        gone = len(self.workers) - len(self.staying)
        assert re.findall(r"(\d+) workers? withdrew.*; their texts", card) == [str(gone)] * bool(gone)


equal(r"We collected ``A study'' with Retold, following Negri et al\. \(2012\)\.", lambda r: [], when=bool)
equal(
    r"Collection was closed early, which cut short # of # chain~(?:; # source~ got no paraphrase)?\.",
    lambda r: [r.ends["closed"], r.sources, r.sources - r.rewritten or None],
    when=lambda r: r.ends["closed"],
)
equal(
    r"Collection was unfinished, with # chain~ open and # paraphrase~ pending\.",
    lambda r: [r.ends["open"], r.statuses["pending"]],
    when=lambda r: r.ends["open"] or r.statuses["pending"],
)
equal(r"We started from # source sentence~\.", lambda r: [r.rewritten])
equal(
    r"Workers rewrote # of # source sentence~; # ha(?:s|ve) no paraphrase\.",
    lambda r: [r.rewritten, r.sources, r.sources - r.rewritten],
    when=lambda r: r.rewritten < r.sources,
)
some(
    r"In # chain~, a round that left no valid paraphrase was repeated\.",
    lambda r: len({s.chain_id for s in r.campaign.sentences.filter(assignment__hit__attempt=2)}),
)
equal(r"Of # paraphrase~, # ha(?:s|ve) counted votes\.", lambda r: [len(r.rows), len(r.voted)])
some(
    r"A researcher's ruling replaced the votes on # paraphrase~\.",
    lambda r: sum(any(row[f"{kind}_ruling"] is not None for kind in KINDS) for row in r.rows),
)
equal(
    r"However, # question~ ha(?:s|ve) more than # counted vote~, up to #\.",
    lambda r: [len(r.over), r.settings["max_votes"], max(map(len, r.over))],
    when=lambda r: r.over,
)
some(r"On # (?:other )?question~, the lead is larger than that\.", lambda r: len(r.past))
equal(
    r"We did not count # vote~ by excluded workers(?:, of which # w(?:as|ere) on systems' texts)?\.",
    lambda r: [uncounted(r.votes + r.machine_votes), uncounted(r.machine_votes) or None],
    when=lambda r: uncounted(r.votes + r.machine_votes),
)
equal(
    r"Closing early cut short # of # chain~ of the systems compared, and left # of their # text~ unjudged\.",
    lambda r: [r.machine_ends["closed"], r.machine_ends.total(), r.machine_statuses["unjudged"], len(r.machine_rows)],
    when=lambda r: r.machine_ends["closed"],
)
equal(
    r"The comparison with systems was unfinished, with # chain~ open and # text~ pending\.",
    lambda r: [r.machine_ends["open"], r.machine_statuses["pending"]],
    when=lambda r: r.machine_ends["open"] or r.machine_statuses["pending"],
)
equal(
    r"Beside these, # system~ gave # text~, .* of the sources; # w(?:as|ere) judged, and none is part of the corpus\.",
    lambda r: [
        len({row["system"] for row in r.machine_rows} | set(r.unusable)),
        len(r.machine_rows),
        sum(r.machine_statuses[status] for status in ("accepted", "ungrammatical", "not_equivalent")),
    ],
    when=lambda r: r.machine_rows,
)
some(r"We counted # further output~ against them as unusable\.", lambda r: len(r.unusable))
equal(
    r"Judges' pages did not say who had written a text\. Of # counted vote~ on systems' texts, # came from .*",
    shared_votes,
)
some(
    r"A researcher, who could see their origin, ruled on # of the systems' texts\.",
    lambda r: sum(any(row[f"{kind}_ruling"] is not None for kind in KINDS) for row in r.machine_rows),
)
equal(r"(?:Workers|Judges) began with a probation of # gold question~\.", lambda r: [r.settings["gold_min_seen"]])
equal(r"As long as .* with a chance of #%\.", lambda r: [r.settings["gold_rate"] * 100])
equal(r"After a miss the chance was #%, until .*", lambda r: [max(r.settings["gold_rate"] * 100, 50)])
equal(r"To catch .* accepted # of the last # bad .* rejected # of the last # good ones\.", lambda r: [5, 6, 5, 6])
some(
    r"A visible gold question .* was part of # writing task~\.",
    lambda r: sum(task.gold_id != task.hit_id for task in r.gold_tasks),
)
equal(
    r"Of the gold units, # w(?:as|ere) taken from this campaign's questions .*",
    lambda r: [len({grade.gold_id for grade in r.grades if grade.gold.basis})],
    when=lambda r: any(grade.gold.basis for grade in r.grades),
)
some(
    r"We struck # unit~ taken from such questions, .*",
    lambda r: len({task.gold_id for task in r.gold_tasks if (task.gold.basis or {}).get("stage") == "struck"}),
)
equal(r"The gold rule was .* more than #% of their gold questions\.", lambda r: [r.settings["gold_max_miss"] * 100])
equal(
    r"Workers missed # of # graded gold question~\.",
    lambda r: [sum(not grade.gold_correct for grade in r.grades), len(r.grades)],
    when=lambda r: r.grades,
)
equal(
    r"Of # gold unit~ used, # came from .*",
    lambda r: [len({g.gold_id for g in r.grades}), len({g.gold_id for g in r.grades if not g.gold.basis})],
)
equal(r"All gold used \(# unit~\) came from .*", lambda r: [len({grade.gold_id for grade in r.grades})])
equal(
    r"In all, # worker~ took part, of whom # w(?:as|ere) excluded and # withdrew(?: or had their data erased)?\.",
    lambda r: [len(r.workers), len(r.excluded), len(r.workers) - len(r.staying)],
    when=bool,
)
some(r"A researcher excluded # worker~ by hand\.", lambda r: len(r.moved("exclude")))
some(
    r"The gold rule excluded # worker~\.",
    lambda r: sum(r.fails_gold(worker) for worker in r.excluded if worker not in r.moved("exclude")),
)
equal(
    r"A researcher reinstated # worker~ by hand(?:, of whom the gold rule would exclude #)?\.",
    lambda r: [len(r.moved("reinstate")), sum(map(r.fails_gold, r.moved("reinstate"))) or None],
    when=lambda r: r.moved("reinstate"),
)
some(r"We recruited # worker~ through an open link\.", lambda r: len(r.workers))


@says(
    r"We ran up to # round~(?: of # planned)?, asking for # paraphrase~ of each input; a writer saw only that input\."
)
def _rounds(r, last, planned, each):
    assert last == max(row["round"] for row in r.rows)
    assert (planned or last, each) == (r.settings["rounds"], r.settings["paraphrases_per_input"])


@says(r"We added round~ (.*) after the launch\.", when=lambda r: r.rows and r.campaign.actions.filter(verb="add_round"))
def _added(r, which):
    added, last = r.campaign.actions.filter(verb="add_round").count(), r.settings["rounds"]
    assert list(map(int, re.findall(r"\d+", str(which)))) == list(range(last - added + 1, last + 1))


@says(r"Of # chain~, one for each source, (.*)\.", when=lambda r: r.rows and r.ends["finished"] < r.sources)
def _ends(r, chains, ends):
    assert (chains, parts(ends, ENDS)) == (r.sources, r.ends)


@says(r"In each chain that went on, (every|the \d*).* advanced to the next round(?:, with one proviso)?\.")
def _advanced(r, which):
    went_on, departed = r.selections()
    assert went_on and not departed
    assert which == {None: "every", 1: "the ", 2: "the 2"}[r.settings["keep"]]


@says(r"The rule for the next round's inputs was .*")
def _rule(r):
    assert r.selections()[1]


equal(
    r"Later changes .* depart from this rule in # of the # chain~ that went on\.",
    lambda r: list(r.selections())[::-1],
    when=lambda r: r.selections()[1],
)


@says(r"Workers judged paraphrases of (.*) for grammaticality and then .*", when=lambda r: r.voted)
def _judged(r, which):
    named = {"the last round": {r.settings["rounds"]}, "every round": {row["round"] for row in r.rows}}
    assert named.get(which, set(map(int, re.findall(r"\d+", which)))) == {row["round"] for row in r.voted}


@says(r"No paraphrase has a counted vote\.")
def _no_votes(r):
    assert not r.questions


@says(r"The most divergent were judged first, until enough had passed\.")
def _best_first(r):
    assert r.settings["validate"] == "best_first"


@says(r"(?:One vote|The majority of # votes) decided a question\.")
def _majority(r, most):
    assert (most or 1) == r.settings["max_votes"] and not r.over


@says(r"Voting stopped as soon as one answer led by # vote~; otherwise .* after at most # votes\.")
def _lead(r, lead, most):
    assert (lead, most) == (r.settings["vote_lead"], r.settings["max_votes"]) and not r.over and not r.past


@says(r"The rule was to decide a question by the majority of # vote~(?:, or fewer once one answer led by #)?\.")
def _vote_rule(r, most, lead):
    assert most == r.settings["max_votes"] and lead in (None, r.settings["vote_lead"])


@says(r"Such surpluses arise when workers are excluded or reinstated .*")
def _surplus(r):
    assert (r.over or r.past) and (r.moves or len(r.staying) < len(r.workers) or r.excluded)


@says(r"Nobody judged (?:or rewrote )?their own text.*")
def _independent(r):
    writers = {row["id"]: row["worker"] for row in r.rows}
    assert all(vote["worker"] != writers[vote["task"]] for vote in r.votes)
    assert all(row["worker"] != writers.get(row["parent_id"]) for row in r.rows if row["worker"])


@says(r"Of # paraphrase~ from later rounds, # \(#%\) came from a writer who had not been shown the source\.")
def _blind(r, written, blind, share):
    later = [row for row in r.rows if row["round"] > 1]
    seen = r.campaign.sentences.filter(assignment__saw_source=True).count()
    assert (written, blind, share) == (len(later), len(later) - seen, pytest.approx(100 * blind / written, abs=0.5))


equal(
    r"Writers got no more writing while .* by #; at the end this applied to (?:nobody|# worker~)\.",
    lambda r: [5, sum(w.counts and w.writing_ruling is None and w.writing_credit <= -5 for w in r.staying) or None],
    when=lambda r: r.rows and r.settings["check_writers"],
)
equal(
    r"A paraphrase that lacked a number or a name .* no other could, which (?:never happened|happened in # case~)\.",
    lambda r: [r.campaign.sentences.filter(advanced=True, lacks_details=True).count() or None],
    when=lambda r: r.settings["guard_details"] and r.settings["keep"] and r.selections()[0],
)


@says(r"We have no record of how the accepted paraphrases were entered\.")
def _no_entry(r):
    assert {row["entry"] for row in r.rows if row["status"] == "accepted"} == {"unknown"}


@says(r"No gold questions were used\.")
def _no_gold(r):
    assert not r.grades


@says(r"The work of # worker~ counts although they were graded on fewer than \d+\.")
def _ungraded(r, workers):
    texts = [] if r.settings["check_writers"] else r.rows
    named = {row["worker"] for row in texts + [vote for vote in r.votes + r.machine_votes if vote["counted"]]}
    graded = Counter(grade.worker_id for grade in r.grades)
    assert workers == sum(w.pseudonym in named and graded[w.pk] < r.settings["gold_min_seen"] for w in r.workers)


@says(r"Of # paraphrase~ written, (.*)\.", when=lambda r: r.rows)
def _fates(r, written, fates):
    assert (written, parts(fates, FATES)) == (len(r.rows), r.statuses)


def _alphas(r):
    units = {kind: [v[:2] for (_, asked), v in r.questions.items() if asked == kind and v[1:]] for kind in KINDS}
    if r.settings["max_votes"] == 1:
        return {}
    return {kind: (found, len(units[kind])) for kind in KINDS if (found := alpha(units[kind])) is not None}


@says(r"Krippendorff's alpha on the first two counted votes of each item was (.*)\.")
def _agreement(r, text):
    said = {kind: (float(value), int(n)) for value, kind, n in re.findall(r"(-?[\d.]+) for (\w+) \((\d+)", text)}
    assert said == {kind: pytest.approx(found, abs=0.0051) for kind, found in _alphas(r).items()}


@says(r"Agreement is undefined, .*")
def _no_agreement(r):
    assert not _alphas(r)


def _on_tokens(r):
    return Decimal(sum(output.cost or 0 for s in r.campaign.systems.all() for output in s.outputs.all())) / 10**6


def _on_judging_machines(r):
    votes = r.campaign.assignments.filter(state="submitted", hit__role="work").exclude(hit__kind="paraphrase")
    return Decimal(sum(v.cost for v in votes.filter(hit__subject__in=[row["id"] for row in r.machine_rows]))) / 10**6


@says(r"Of this, ([\d.]+) went on the systems' texts.*", when=lambda r: _on_tokens(r) + _on_judging_machines(r))
def _on_machines(r, amount):
    assert Decimal(amount) == _on_tokens(r) + _on_judging_machines(r)


@says(r"The cost, with fees, was ([\d.]+) USD(?: \(([\d.]+) for each accepted paraphrase\))?\.")
def _cost(r, spent, each):
    paid = Decimal(sum(task.cost for task in r.campaign.assignments.filter(state="submitted"))) / 10**6
    assert Decimal(spent) == paid + _on_tokens(r)
    paid -= _on_judging_machines(r)
    assert (
        abs(Decimal(each) - paid / r.statuses["accepted"]) <= Decimal("0.005") if each else not r.statuses["accepted"]
    )


@says(r"Median pay was [\d.,]+ USD an hour\.|No pay was recorded\.")
def _pay(r):
    assert ("No pay" in r.text) == (
        not r.campaign.assignments.filter(state="submitted", cost__gt=0) and not _on_tokens(r)
    )
