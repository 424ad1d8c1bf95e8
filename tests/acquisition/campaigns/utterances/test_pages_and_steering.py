from collections import Counter, defaultdict

import pytest

import scoring
from acquisition.campaigns import starter
from acquisition.campaigns.utterances import slot_values
from acquisition.models import Campaign
from acquisition.recruiting import erasure
from acquisition.simulation.crowd import Mix, simulate
from acquisition.simulation.visitor import Visitor
from tests.acquisition.campaigns.utterances.helpers import ALONE, FLIGHT, draft, launch, lines, masked, running, written
from tests.acquisition.setup.helpers import API, file
from tests.support.campaigns import Person, api_client, assert_verified

pytestmark = pytest.mark.django_db


def test_a_text_that_lacks_a_value_comes_back_with_its_draft_and_task():
    person = Person(running([FLIGHT], **ALONE))
    page = person.page
    assert page.texts == {
        "context": "book_flight",
        "input": "Book a flight from New York to York",
        "keep": "New York\nYork",
    }
    refused = person.send(text="Fly me out of New York <now>")
    assert refused.hidden["task"] == page.hidden["task"] and "spelt the same: “York”." in refused.markup
    assert ">Fly me out of New York &lt;now&gt;</textarea>" in refused.markup
    judging = person.do(text="😀 to york, leaving New York")
    assert judging.kind == "equivalence" and "plays the same part" in judging.markup
    person.do(answer="yes")
    assert lines()[0]["slots"] == [
        {"name": "destination", "value": "york", "start": 5, "end": 9},
        {"name": "origin", "value": "New York", "start": 19, "end": 27},
    ]


def test_values_neither_earn_nor_cost_divergence():
    seeds = [{"text": f"play [{song}](song) right now", "intent": "play"} for song in ("Help", "A Day in the Life")]
    written(running(seeds, **ALONE), lambda shown: f"right now, put on {shown['keep'][0][0]}")
    bare = scoring.divergence("play right now", "right now put on")
    assert {(row["pinc"], row["bleu_divergence"]) for row in lines()} == {(bare.pinc, bare.bleu_divergence)}


def test_context_and_questions_stay_text():
    seed = FLIGHT | {"intent": "<b>{x}</b>", "secret": "not shown"}
    person = Person(running([seed], texts={"paraphrase_question": "<i>Ask</i> for {intent} {secret}"}, **ALONE))
    assert person.page.texts["context"] == person.page.texts["value"] == "<b>{x}</b>"
    assert not [part for part in ("<b>", "<i>", "not shown") if part in person.page.markup]


def test_from_round_2_the_most_used_words_are_barred_with_their_inflections_but_never_a_value():
    seeds = [{"text": "buy tickets to [Ticino](place)", "intent": "x"}, {"text": "show [shows](what)", "intent": "y"}]
    person = Person(running(seeds[:1], **ALONE | {"rounds": 2, "taboo_words": 2}))
    assert "taboo" not in person.page.texts
    person.do(text="please buy me a ticket for Ticino")
    assert person.do(answer="yes").texts["taboo"].split() == ["buy", "ticket"]
    assert "without: “bought”, “Tickets”." in person.send(text="I want it bought: Tickets, Ticino").markup
    assert person.do(text="get me passes to Ticino").kind == "equivalence"
    person.do(answer="yes")
    api_client().post(f"{API}sources/", {"file": file(f"text,intent\n{seeds[1]['text']},y\n")})
    person.open(person.study.worker_url)
    person.send()
    person.do(text="show me some good shows")
    assert person.do(answer="yes").texts["taboo"].split() == ["good"]
    assert_verified()


@pytest.mark.parametrize("order", [1, -1])
def test_taboo_words_follow_the_groups_sources_and_not_the_work_of_other_chains(order):
    seeds = [{"text": text, "intent": "x"} for text in ("check funds", "balance now", "balance today", "my balance")]
    barred = {}

    def write(shown):
        barred[shown["input"]] = shown.get("taboo")
        return "zzz" if "taboo" in shown else "see money" if "check" in shown["input"] else "zebra zebra"

    written(running(seeds[::order], **ALONE | {"rounds": 2, "taboo_words": 3}), write)
    assert barred["see money"] == ["balance", "check", "funds"]


def test_erasure_takes_a_writers_own_words_off_the_taboo_list():
    campaign = running([{"text": "call", "intent": "x"}], **ALONE | {"rounds": 2, "taboo_words": 2})
    person = Person(campaign)
    person.do(text="call Wojciechowski")
    assert "wojciechowski" in person.do(answer="yes").texts["taboo"]
    erasure.erase(campaign, person.worker, None)
    assert "wojciechowski" not in str(list(campaign.hits.values_list("payload"))).lower()
    assert_verified()


@pytest.mark.parametrize(("metric", "winner"), [("novelty", "open the nine ten"), ("pinc", "five six seven nine")])
def test_novelty_advances_what_is_furthest_from_the_whole_chain(metric, winner):
    texts = iter(["five six seven eight", "open the front gate", "five six seven nine", "open the nine ten", "y", "z"])
    settings = ALONE | {"rounds": 3, "paraphrases_per_input": 2, "metric": metric}
    written(running([{"text": "open the front door", "intent": "x"}], **settings), lambda _: next(texts), people=2)
    assert [row["paraphrase"] for row in lines() if row["advanced"]] == ["five six seven eight", winner]
    assert_verified()


@pytest.mark.parametrize(
    ("preset", "seed", "settings"),
    [
        ("utterances", FLIGHT, {"texts": {"equivalence_question": "Do both mean {intent}?"}}),
        ("utterances", {"text": "hello there", "intent": ""}, {}),
        (
            "benchmark",
            {"question": "What is 2 + 2?\nThink.", "answer": 4, "choices": [3, 4]},
            {"context_columns": ["choices"]},
        ),
    ],
)
def test_gold_and_real_pages_are_byte_equal_once_texts_are_masked(preset, seed, settings, monkeypatch):
    pages, show = [], Visitor._show
    monkeypatch.setattr(Visitor, "_show", lambda self, response: pages.append(show(self, response)) or pages[-1])
    campaign = running([seed], preset, rounds=1, gold_min_seen=4, max_votes=1, **settings)
    assert simulate(campaign, Mix(careful=3)).state == "finished"
    roles = dict(campaign.assignments.values_list("id", "hit__role"))
    looks = defaultdict(lambda: defaultdict(set))
    for page in pages:
        if page.kind in campaign.kinds[1:]:
            looks[page.kind][masked(page.markup)].add(roles[int(page.hidden["task"])])
    assert {kind: list(found.values()) for kind, found in looks.items()} == {
        kind: [{"gold", "work"}] for kind in campaign.kinds[1:]
    }


def test_own_gold_must_carry_the_context_that_judges_see():
    draft([FLIGHT | {"tone": "curt"}], context_columns=["tone", "intent"], gold_min_seen=2, check_writers=False)
    refusal = api_client().post(f"{API}launch/")
    assert refusal.status_code >= 400 and "context_tone" in refusal.content.decode()
    units = "equivalence,to [Rome](city),Rome please,yes,{0}\nequivalence,to Oslo,from Oslo,no,{0}\n"

    def upload(columns, cells):
        table = f"kind,text_a,text_b,answer,{columns}\n{units.format(cells)}"
        return api_client().post(f"{API}gold/", {"file": file(table)}).json()

    assert ["context_tone" in line["reason"] for line in upload("intent", "go")["skipped"]] == [True, True]
    assert upload("intent,context_tone", "go,calm")["added"] == 2
    texts = Person(launch()).page.texts
    assert texts["context"] == "calm\ngo" and texts["a"] in ("to Rome", "to Oslo")


@pytest.mark.parametrize(("material", "each"), [(Campaign.Material.UTTERANCES, 32), (Campaign.Material.QUESTIONS, 20)])
def test_starter_gold_is_balanced_keeps_its_values_and_has_no_surface_cue(material, each):
    units = starter.of_material(material, "gold")
    pairs = [unit for unit in units if unit.kind == "equivalence"]
    assert Counter(unit.answer for unit in pairs) == {True: each, False: each}
    assert sum(unit.answer for unit in units) * 2 == len(units) == len({unit.text_a for unit in units})
    cues = defaultdict(list)
    for unit in pairs:
        source = slot_values.parse(unit.text_a, "rasa", material == Campaign.Material.QUESTIONS)
        assert len(source.found_in(unit.text_b)) == len(source.kept), "no real paraphrase can lack a value"
        assert unit.columns and unit.explanation
        cues["length"].append((len(unit.text_b) / len(source.text), unit.answer))
        cues["pinc"].append((scoring.divergence(source.text, unit.text_b).pinc, unit.answer))
    for values in cues.values():
        for threshold, _ in values:
            assert 0.3 < sum((value >= threshold) == answer for value, answer in values) / len(values) < 0.7


def test_a_long_chain_which_is_planned_in_part_gets_its_taboo_words_too():
    settings = ALONE | {"rounds": 3, "paraphrases_per_input": 3, "keep": None, "taboo_words": 1}
    numbers, barred = iter(range(100)), []

    def write(shown):
        barred.append(shown.get("taboo"))
        return f"{'' if barred[-1] else 'book'} n{next(numbers)} New York York"

    written(running([FLIGHT], **settings), write, people=3)
    assert barred == [None] * 3 + [["book"]] * 9 + [["book"]] * 27
    assert_verified()
