import random

import pytest

import scoring
from tests.hits.in_browser.working import click
from tests.support.campaigns import make_campaign

# The language, an input, a rewrite, and what has vanished.
CASES = [
    ("en", "It has 3 doors.", "There are three doors.", []),
    ("en", "It has three doors.", "It has four doors.", ["three"]),
    ("en", "It has twenty-five doors.", "It has 25 doors.", []),
    ("en", "It has twenty-five doors.", "It has 20 doors.", ["twenty-five"]),
    ("en", "It cost 1,250 pounds.", "It cost one thousand two hundred and fifty pounds.", []),
    ("en", "Some 2.3 million came.", "Some 2,300,000 came.", []),
    ("en", "Some 2.5 tons fell.", "Some 25 tons fell.", ["2.5"]),
    ("en", "In 1850 200 people left.", "200 people left.", ["1850"]),
    ("en", "On the 3rd day a hundred left.", "On the third day 100 left.", []),
    ("en", "It is one of the first bridges.", "It is among the earliest bridges.", []),
    ("en", "Then Marie Curie left Warsaw for Paris.", "Paris's newcomer was a chemist.", ["Marie Curie", "Warsaw"]),
    ("en", "NASA paid. Owls hunt, I think.", "Birds hunt.", ["NASA"]),
    ("en", "It didn’t rain.", "It rained.", ["didn't"]),
    ("en", "It didn’t rain.", "There was no rain.", []),
    ("en", "It could not open.", "It failed to open.", []),
    ("de", "Die Brücke hat dreiundvierzig Bögen.", "Das Bauwerk zählt 43 Öffnungen.", []),
    ("de", "Es kamen 1.230 Gäste.", "Es kamen eintausendzweihundertdreißig Leute.", []),
    ("de", "Es kamen zwölf Gäste nicht.", "Es kamen Leute.", ["zwölf", "nicht"]),
    ("de", "Heute reist Frau Weber mit der UNO nach Polen.", "Sie reist.", ["Weber", "UNO", "Polen"]),
    ("de", "Weil die Frau Brot aus Mehl kauft.", "Denn sie holt Gebäck.", []),
    ("es", "Hay treinta y dos puentes en Sevilla.", "Sevilla tiene 32 puentes.", []),
    ("es", "Nunca hubo doscientas casas en Lima.", "Hubo casas.", ["doscientas", "Lima", "Nunca"]),
    ("hi", "पुल १९३२ में बना।", "पुल 1932 में तैयार हुआ।", []),
    ("ar", "بني الجسر عام ١٩٣٢", "شيد الجسر عام 1933", ["١٩٣٢"]),
    ("zh-Hans", "这座桥有3个拱，建于１９３２年。", "这座桥有三个拱。", ["1932"]),
    ("en", "The low was -5.", "It fell to 5.", ["-5"]),
    ("en", "The low was −5.", "It fell to minus 5.", []),
    ("en", "The low was 5.", "It fell to -5.", ["5"]),
    ("en", "A bed costs $40.", "You pay €40.", ["$"]),
    ("en", "A bed costs $40.", "You pay 40 dollars.", []),
    ("en", "What is 12 - 4 if x < y? 😀", "Find 12 + 4 for x > y. 😡", ["-", "<", "😀"]),
    ("en", "It covers 10² metres.", "Its size is 102 metres.", ["^2"]),
    ("en", "A well-known war of 1914-1918.", "A famous war from 1914 to 1918.", []),
    ("en", "", "", []),
]
WORDS = "the The bridge bridge, Straße STRASSE don’t don't 1850 ３ "
WORDS += "पुल नदी الجسر 这座桥 ภาษา カー ½ é e\u0301 ΟΔΟΣ İŞÇİ işçi ILIK ılık ! co\u00adop"


@pytest.fixture
def call(served, page):
    page.goto(served + "/w/unknown/")

    def call_for_each(module, function, cases):
        script = f"async (cases) => {{ const m = await import('/static/hits/{module}'); return cases.map({function}) }}"
        return page.evaluate(script, cases)

    return call_for_each


def test_vanished_numbers_names_and_negations_are_found(call):
    found = call("details.js", "([language, a, b]) => m.vanished(a, b, language)", [list(case) for case in CASES])
    assert [(*case[:3], details) for case, details in zip(CASES, found, strict=True)] == CASES


def test_nothing_vanishes_from_an_unchanged_text_and_the_meter_is_the_pinc_that_is_scored(call):
    draw = random.Random(1)
    words = WORDS.split() + " ".join(case[1] for case in CASES).split()[:40]
    pairs = [[" ".join(draw.choices(words, k=draw.randint(2, 12))) for _ in "ab"] for _ in range(300)]
    pairs += [[a, f"{b} {a}"] for a, b in pairs]
    shown = call("words.js", "([a, b]) => m.pinc(m.tokenize(a), m.tokenize(b))", pairs)
    assert shown == pytest.approx([scoring.divergence(a, b).pinc for a, b in pairs])
    assert not any(call("details.js", "([a]) => ['en', 'de', 'es'].flatMap((l) => m.vanished(a, a, l))", pairs))


def test_the_warning_waits_for_a_nearly_whole_sentence_stays_dismissed_and_never_stops_an_answer(join):
    text = "The ferry to Oslo does not sail on 3 days of the week in winter, when the harbour often freezes."
    campaign = make_campaign([text], preset="pilot")
    page = join(campaign)
    page.fill("#text", "The ferry to")
    assert page.is_hidden("#vanished") and page.inner_text("#changed span") == "0%"
    rewrite = "Winter ice stops the boat on three days each week."
    page.fill("#text", rewrite)
    assert page.inner_text("#vanished strong") == "Oslo, not"
    assert page.inner_text("#changed span") == f"{scoring.divergence(text, rewrite).pinc:.0%}"
    page.keyboard.press("Escape")
    page.reload()
    assert page.is_hidden("#vanished")
    page.fill("#text", "Winter ice stops the boat.")
    assert page.inner_text("#vanished strong") == "3"
    click(page)
    assert campaign.workers.get().done == 1
