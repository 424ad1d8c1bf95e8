from hypothesis import given
from hypothesis import strategies as st

from acquisition.models import Campaign, Chain, Sentence
from acquisition.reports.lineage import Lineage


def pieces(source, *texts):
    line = [Sentence(pk=n, parent_id=n - 1 or None, round=n, text=text) for n, text in enumerate(texts, 1)]
    return Lineage(Chain(source=source), line).pieces(line[-1])


def changed(*texts):
    return [tuple(piece) for piece in pieces(*texts) if piece.round]


def test_each_word_keeps_the_round_that_changed_it():
    assert changed(
        "She wrote the last cases of two detectives.",
        "She wrote the final cases of two detectives.",
        "She wrote the final cases of two private eyes.",
        "She authored the final cases of two private eyes.",
    ) == [("authored", 3), ("final", 1), ("private eyes", 2)]


def test_moving_a_word_or_changing_its_case_changes_nothing():
    assert changed("It rained all day here.", "It poured all day here.", "Here, all day, it poured!") == [("poured", 1)]


def test_a_word_changed_back_is_the_sources_again():
    assert changed("a big dog ran", "a large dog ran", "a big dog fled") == [("fled", 2)]


def test_scripts_without_spaces_are_coloured_by_character():
    assert changed("我喜欢这本书", "我很喜欢那本书") == [("很", 1), ("那", 1)]


@given(st.lists(st.text("ab c.'½é书 ", max_size=20), min_size=2, max_size=5))
def test_the_pieces_join_to_the_text(texts):
    assert "".join(piece.text for piece in pieces(*texts)) == texts[-1]


def test_the_bold_path_is_what_advanced_or_in_an_exhaustive_campaign_the_way_to_the_best():
    def node(pk, parent, score, status="accepted"):
        return Sentence(
            pk=pk, parent_id=parent, round=2 if parent else 1, score=score, status=status, advanced=not parent
        )

    tree = [node(1, None, 0.5), node(2, None, 0.1), node(3, 1, 0.6), node(4, 2, 0.7), node(5, 1, 0.9, "ungrammatical")]
    lineage = Lineage(Chain(source=""), tree)
    assert lineage.bold(Campaign(keep=2), Chain()) == {1, 2}
    assert lineage.bold(Campaign(keep=2), Chain(end="finished")) == {1, 2, 3, 4}
    assert lineage.bold(Campaign(keep=None), Chain(end="finished")) == {2, 4}
    assert [sentence.pk for sentence in lineage.in_order(last={1, 3})] == [2, 4, 1, 5, 3]
