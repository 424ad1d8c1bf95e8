import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import token_key, token_spans, tokenize
from tests.conftest import ROOT

# Characters that normalisation joins, splits, reorders or drops.
AWKWARD = "aE 1'’ʼ-ßİǰŉ½ﬁ™´ㄱㅏ가ﾊﾞ東กำ่नि\u0301\u0323\u0345\u11a8\u00ad\u200b\u200d\ufe0f\n🙂"
texts = st.text(AWKWARD, max_size=12) | st.text()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The cat, the HAT!", "the cat the hat"),
        ("don't don’t donʼt", "don t don t don t"),
        ("snake_case 3.5km", "snake case 3 5km"),
        ("Straße ﬁne Ｗide", "strasse fine wide"),
        ("cafe\u0301 café", "café café"),
        ("co\u00adoper\u200bate", "cooperate"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("กินข้าว", "กิ น ข้ า ว"),
        ("東京タワーはiPhoneで2024年。", "東 京 タ ワ ー は iphone で 2024 年"),
        ("한국어 문장", "한국어 문장"),
        ("... ❤️ ´", ""),
    ],
)
def test_tokens_are_folded_runs_of_letters_marks_and_digits(text, tokens):
    assert tokenize(text) == tokens.split()


def test_spans_point_into_the_original_text_when_folding_changes_its_length():
    text = "ﬁne Straße, cafe\u0301 ½ end"
    assert [text[start:end] for start, end, _ in token_spans(text)] == [
        "ﬁne",
        "Straße",
        "cafe\u0301",
        "½",
        "½",
        "end",
    ]


@settings(max_examples=500)
@given(texts)
def test_spans_hold_the_same_tokens_in_order(text):
    spans = token_spans(text)
    assert [token for _, _, token in spans] == tokenize(text)
    assert [start for start, _, _ in spans] == sorted(start for start, _, _ in spans)
    assert all(token in tokenize(text[start:end]) for start, end, token in spans if text.isascii())
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)


def test_the_key_follows_the_tokens_and_their_boundaries():
    assert token_key("It’s here!") == token_key("it's  HERE")
    assert token_key("a bc") != token_key("ab c")
    assert len(bytes.fromhex(token_key("a lone surrogate \ud800"))) == 16


def test_importing_scoring_loads_no_heavy_library():
    code = "import sys, scoring.agreement, scoring.intervals, scoring.meaning; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "scoring.metrics" in loaded
    assert {"django", "nltk", "numpy", "torch", "transformers"}.isdisjoint(loaded)
