import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.campaigns.filters import MAX_TEXT, count_words, first_sentence, skip_reason
from acquisition.reading import read_sources


def reason(text, min_words=0, self_contained=True, language="en"):
    return skip_reason(text, min_words=min_words, self_contained=self_contained, language=language)


def test_every_source_of_the_paper_passes(public_data):
    rows = read_sources(public_data / "negri_table2.tsv").rows
    assert [reason(row.text, min_words=15) for row in rows] == [None] * 14


def test_length_is_checked_at_both_ends():
    assert reason("word " * 15, min_words=15) is None
    assert "14 words" in reason("word " * 14 + "- ...", min_words=15)
    assert reason("a" * MAX_TEXT) is None
    assert "Too long" in reason("a" * (MAX_TEXT + 1))
    assert "Empty" in reason(" ... ")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("He was born in Ulm.", "He"),
        ('"She left early," said the porter.', "She"),
        ("It is the largest lake in the region.", "It"),
        ("It is known for cheese.", "It"),
        ("Their second album sold badly.", "Their"),
        ("On May 4, 1990, he moved to Paris.", "he"),
        ("Born in Ulm, she studied law.", "she"),
        ("After graduation he taught music.", "he"),
        ("In his youth, he sailed.", "his"),
        ("However, the bridge stayed shut.", "However"),
        ("This made the bridge unsafe.", "This"),
        ("During this time the bridge was shut.", "During this"),
        ("The following year, the bridge fell.", "The following year"),
    ],
)
def test_a_reference_to_something_outside_is_named(text, word):
    assert f"“{word}”" in reason(text)
    assert reason(text, language="en-GB") == reason(text)
    assert reason(text, self_contained=False) is None
    assert reason(text, language="de") is None


@pytest.mark.parametrize(
    "text",
    [
        "It is possible to walk across the bay at low tide.",
        "Also known as the Grey Lady, the ship lost her mast in 1890.",
        "In his first paper, Einstein studied capillarity.",
        "When Curie moved to Paris, she studied physics.",
        "In 1891 Curie left Warsaw, where she had taught.",
        "Those who cross the bay need a guide.",
        "Helium is lighter than air.",
        "IT budgets fell in 2009.",
        "Instead of coal, the plant burns straw.",
    ],
)
def test_a_self_contained_sentence_passes(text):
    assert reason(text) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A well-known cook's pie costs $1,200.50.", 6),
        ("भारत एक विशाल देश है ।", 5),
        ("ذَهَبَ الوَلَدُ إلى المدرسة.", 4),
        ("我们今天下午学习中文。", 6),
        ("猫", 1),
    ],
)
def test_words_are_counted_in_any_script(text, words):
    assert count_words(text) == words


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Dr. Rao met Mrs. Li at St. Mary's.", " They talked."),
        ("The U.S. Army paid $3.5 million to Acme Inc. in May.", " Nobody asked why."),
        ("The firm moved to the U.S.", " It grew."),
        ("J. R. R. Tolkien and John A. Smith wrote books.", " Both sold."),
        ("Ada (b. 1815; fl. London) wrote notes.[1]", " Few read them."),
        ('The guard said "Stop."', " Nobody did."),
        ('"Why?" asked the guard.', " Nobody knew."),
        ("Die Brücke wurde am 3. Mai eröffnet.", " Sie ist lang."),
        ("北京是中国的首都。", "它很大。"),
        ("भारत एक देश है।", " यह बड़ा है।"),
        ("هل وصل القطار؟", " نعم."),
        ("A line with no stop", "\n\nThe next paragraph."),
        ("One sentence only", ""),
    ],
)
def test_the_first_sentence_ends_where_a_reader_would_end_it(first, rest):
    assert first_sentence(first + rest) == first


@given(st.text(st.sampled_from('aA .!?"()\n。1')))
def test_the_first_sentence_is_always_the_start_of_the_text(text):
    first = first_sentence(text)
    assert " ".join(text.split()).startswith(first)
    assert bool(first) == bool(text.strip())
