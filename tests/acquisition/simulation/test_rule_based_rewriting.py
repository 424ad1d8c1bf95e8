from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquisition.campaigns.starter import demo_sources
from acquisition.simulation.rewriting import drop_detail, garble, rewrite
from scoring import divergence, token_key, tokenize

AWKWARD = [
    "",
    "?!",
    "word",
    "no no no no no no",
    "There is something.",
    "In fact, in fact",
    "Der Rhein entspringt in den Alpen und mündet in die Nordsee.",
    "长江是亚洲最长的河流，流经十一个省区。",
    "गंगा भारत की सबसे लंबी नदी है।",
    "النيل نهر طويل في أفريقيا، ويصب في البحر المتوسط.",
    pytest.param("large " * 333, id="longest-english"),
    pytest.param("水" * 2000, id="longest-chinese"),
    pytest.param("x" * 2000, id="longest-word"),
]


def grow(source, rng, rounds=3):
    """Each round of an exhaustive chain in which nobody repeats a text."""
    seen, levels = {token_key(source)}, [[source]]
    for _ in range(rounds):
        levels.append([])
        for text in levels[-2] * 2:
            levels[-1].append(rewrite(text, rng, seen))
            seen.add(token_key(levels[-1][-1]))
    return levels[1:]


@pytest.mark.parametrize("source", [*AWKWARD, *list(demo_sources())[:3]])
def test_an_exhaustive_chain_gets_fourteen_new_texts(source):
    texts = [text for level in grow(source, Random(1)) for text in level]
    assert len({token_key(text) for text in texts} - {token_key(source)}) == 14
    assert max(map(len, texts)) < 2000


@pytest.mark.parametrize("change", [rewrite, garble, drop_detail])
@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_still_changes(change, text):
    changed = change(text, Random(1))
    assert tokenize(changed) not in ([], tokenize(text))
    assert len(changed) < 2000


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.integers(), st.sampled_from([rewrite, garble, drop_detail]))
def test_any_text_changes_and_the_seed_decides_how(text, seed, change):
    changed = change(text, Random(seed))
    assert tokenize(changed) not in ([], tokenize(text))
    assert changed == change(text, Random(seed))


def test_divergence_from_the_source_grows_with_each_round():
    totals = [0, 0, 0]
    for source in demo_sources():
        for index, level in enumerate(grow(source, Random(1))):
            totals[index] += sum(divergence(source, text).pinc for text in level) / len(level)
    assert totals[0] < totals[1] < totals[2]


def test_the_article_follows_the_synonym_and_names_stay():
    rewrites = {rewrite("Small Island has a vast reef.", Random(seed)) for seed in range(20)}
    assert rewrites == {"Small Island has a huge reef.", "Small Island has an immense reef."}


@pytest.mark.parametrize(
    ("text", "shorter"),
    [
        ("The tower (built in 1410) still stands.", "The tower still stands."),
        ("The tower, which leans, still stands.", "The tower still stands."),
        ("The tower is a ruin that was hit by lightning.", "The tower is a ruin."),
        ("The tower fell in 1410.", "The tower fell."),
    ],
)
def test_dropping_a_detail_leaves_a_sentence(text, shorter):
    assert drop_detail(text, Random(1)) == shorter


def test_garbling_breaks_the_order_but_loses_no_word():
    assert garble("Owls hunt at night", Random(1)) == "night night at hunt Owls"
