import pytest

import scoring
from acquisition.campaigns import sources, verdicts
from acquisition.reading import SourceRow
from acquisition.setup import campaign_file
from hits.texts import text
from tests.acquisition.setup.helpers import file
from tests.support.campaigns import Person, add_sources, assert_verified, make_campaign, researcher

pytestmark = pytest.mark.django_db

SOURCE = "The low was -5 degrees."
SMALL = {"preset": "pilot", "min_words": 0, "rounds": 1}


def write(campaign, *texts):
    for written in texts:
        person = Person(campaign)
        while person.page.kind != "paraphrase":
            person.do(answer="yes")
        person.do(text=written)
    assert_verified()
    return [status == "duplicate" for status in campaign.sentences.order_by("id").values_list("status", flat=True)]


@pytest.mark.parametrize(
    "pair",
    [
        "12 + 4|12 - 4",
        "12-4|12 4",
        "12 * 4|12 / 4",
        "-5|5",
        "(−5)|(5)",
        "-$5|$5",
        "$40|€40",
        "x < y|x > y",
        "a != b|a = b",
        "(2+3)*4|2+3*4",
        "f'(x)|f(x)",
    ]
    + ["C++|C#", "10²|102", "5%|5", "1.500|1,500", ".5|5", "fine 😀|fine 😡", "👍🏻|👍🏿", "🇩🇪|🇫🇷", "1½|11/2"],
)
def test_a_sign_makes_another_text_and_is_underlined(pair):
    a, b = pair.split("|")
    assert scoring.identity_key(a) != scoring.identity_key(b)
    assert any(piece.differs for piece in text.pieces(a, b))


@pytest.mark.parametrize(
    "pair",
    ["Well, yes.|well yes", "a well-known B-52|a well known B 52", "late - 5 came|late, 5 came", "−5|-5", "3–4|3 - 4"]
    + ["“Go!”|go", "40 €|40€", "IŞIK İÇİN|ışık için", "❤️ it|❤ it", "In 1990, 5 came|In 1990 5 came"],
)
def test_punctuation_and_case_do_not(pair):
    a, b = pair.split("|")
    assert scoring.identity_key(a) == scoring.identity_key(b)
    assert not any(piece.differs for piece in text.pieces(a, b))


def test_a_faithful_paraphrase_is_no_duplicate_of_a_wrong_one():
    campaign = make_campaign([SOURCE], paraphrases_per_input=3, **SMALL)
    assert write(campaign, "It fell to 5 degrees.", "It fell to -5 degrees.", "It fell, to -5 degrees") == [0, 0, 1]


def test_keys_of_the_first_release_go_on_working():
    campaign = make_campaign([SOURCE], paraphrases_per_input=3, **SMALL)
    write(campaign, "It fell to -5 degrees.")
    campaign.chains.update(key=scoring.token_key(SOURCE))
    campaign.sentences.update(key=scoring.token_key("It fell to -5 degrees."))
    assert write(campaign, "It fell to -5 degrees!") == [0, 1]
    chain = campaign.chains.get()
    assert verdicts.key_of(chain, SOURCE.upper()) == chain.key != verdicts.key_of(chain, "The low was 5 degrees.")
    done = add_sources(campaign, [SOURCE.upper(), "The low was 5 degrees."])
    assert (done["added"], [skip["line"] for skip in done["skipped"]]) == (1, [1])


def test_twins_with_other_ids_can_be_kept_once_and_share_a_split():
    campaign = make_campaign(0, launch=False, **SMALL)
    rows = [SourceRow(line, SOURCE, ref, {}) for line, ref in enumerate("aba", 1)]
    added = [
        sources.add(campaign, sources.screen(campaign, rows, keep_duplicates=keep), None)["added"]
        for keep in (False, True, True)
    ]
    assert added == [1, 1, 0]
    assert len({chain.key[:32] for chain in campaign.chains.all()}) == 1
    copy = campaign_file.load(file(b"".join(campaign_file.save(campaign))), researcher())
    assert list(copy.chains.order_by("id").values_list("ref", "key")) == list(
        campaign.chains.order_by("id").values_list("ref", "key")
    )


def test_a_reworded_docstring_still_compiles():
    code = 'def area(w, h):\n    """Multiply the two sides.\n\n    >>> area(2, 3)\n    6\n    """\n    return w * h'
    campaign = make_campaign([code], **SMALL)
    reworded = code.replace("Multiply the two sides", "Give the product of both lengths")
    write(campaign, reworded.replace("\n", "\r\n"))
    assert campaign.sentences.get().text == reworded
    compile(campaign.sentences.get().text, "paraphrase", "exec")
