import random

import pytest

from scoring import details, numerals


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Two", "2"),
        ("en-GB", "twenty-five", "25"),
        ("en", "two hundred and six", "206"),
        ("en", "1.5 million", "1,500,000"),
        ("en", "the third", "the 3rd"),
        ("en", "12", "a dozen"),
        ("en", "3.50", "3.5"),
        ("de", "zweihundertdreiundvierzig", "243"),
        ("de", "1.200,5", "1200,5"),
        ("es", "treinta y dos", "32"),
        ("zh-Hans", "25", "二十五"),
        ("ja", "30000", "3万"),
        ("ar", "١٩٠٣", "1903"),
    ],
)
def test_a_number_is_the_same_however_it_is_spelt(language, one, other):
    assert not details.lost_numbers(one, other, language)
    assert details.lost_numbers(one, "77", language)


@pytest.mark.parametrize(
    ("language", "source", "paraphrase", "lost"),
    [
        ("en", "Storms hit Oslo and New York.", "Gales struck oslo's coast and York.", ["New"]),
        ("en", "He met John F. Kennedy. Later I left.", "After meeting John, I went.", ["Kennedy"]),
        ("en", "NASA said: “We sang “Yesterday”.”", "They said that they sang.", ["NASA", "Yesterday"]),
        ("en", "They fled to Austria.", "They escaped to Australia.", ["Austria"]),
        (
            "de",
            "Frau Meier kauft in Italien ein Haus der AOK.",
            "Sie erwirbt ein Gebäude.",
            ["Meier", "Italien", "AOK"],
        ),
        ("de", "Weil die Frau Brot kauft.", "Da sie Gebäck holt.", []),
        ("ru", "Он живёт в Москве.", "Его дом — Москва.", []),
        ("zh", "他住在北京。", "他的家很远。", []),
    ],
)
def test_names(language, source, paraphrase, lost):
    assert details.lost_names(source, paraphrase, language) == lost


def test_exactly_four_fifths_of_the_length_is_enough_and_one_is_no_number_to_keep():
    source = "no one here has ever seen such a large wave"
    assert not details.lacks_details(source, "nobody here ever saw so big a wave", "en")
    assert details.lacks_details(source, "nobody ever saw so big a wave", "en")


def test_any_text_is_read_and_has_its_own_details():
    chance = random.Random(3)
    pieces = [
        *"0123456789.,' -²½٣十万\n:“",
        "two",
        "hundred",
        "and",
        "mil",
        "zweiund",
        "Oslo",
        "İ",
        " ",
        " ",
        "9" * 50,
    ]
    for _ in range(150):
        text, language = "".join(chance.choices(pieces, k=12)), chance.choice(["en", "de", "es", "zh", "fi"])
        assert not details.lacks_details(text, text, language)
        assert all(number.shown in text for number in numerals.numbers(text, language))
