import pytest

from scoring.corpus.survey import SurveyScorer
from tests.support.needs import missing


@pytest.fixture
def no_wordnet(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))


def test_one_changed_word_in_four_gives_the_values_of_the_definitions(no_wordnet):
    scores = SurveyScorer("en").score("The old car stopped.", "the old auto stopped")
    meteor = 0.75 * (1 - 0.5 * (2 / 3) ** 3)
    assert scores == pytest.approx({"rouge1": 0.75, "rouge2": 1 / 3, "rouge_l": 0.75, "ter": 0.25, "meteor": meteor})


def test_meteor_matches_synonyms_with_wordnet():
    scorer = SurveyScorer("en-GB")
    if scorer.lacks_wordnet:
        missing("WordNet", "apt-get install wordnet-base")
    assert scorer.score("The old car stopped.", "the old auto stopped")["meteor"] == 1 - 0.5 / 4**3
    assert "exact+porter+wordnet-3" in scorer.signatures["meteor"]


@pytest.mark.parametrize(("language", "stages"), [("en", "exact+porter"), ("de", "exact+snowball"), ("zh", "exact")])
def test_the_signature_names_the_meteor_variant(no_wordnet, language, stages):
    assert f"|match:{stages}|" in SurveyScorer(language).signatures["meteor"]


def test_rouge_counts_words_in_any_script():
    assert SurveyScorer("ru").score("кошка спит", "кошка ест")["rouge1"] == 0.5
