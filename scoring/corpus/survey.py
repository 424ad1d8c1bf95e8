"""The metrics of Zhou and Bhat's survey (2021, section 3), each from its established library.

The source is the reference and the paraphrase is the hypothesis. All get Retold's tokens, since ROUGE's own
tokeniser drops every letter outside a-z.
"""

import functools
from importlib.metadata import version
from types import SimpleNamespace

from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import TER

from scoring import tokenize
from scoring.corpus import words

_ROUGE = {"rouge1": "rouge1", "rouge2": "rouge2", "rouge_l": "rougeL"}
METRICS = (*_ROUGE, "ter", "meteor")


def rouge_scorer(*kinds: str) -> RougeScorer:
    return RougeScorer(kinds, tokenizer=SimpleNamespace(tokenize=tokenize))


class SurveyScorer:
    def __init__(self, language: str) -> None:
        english = words.primary(language) == "en"
        stem = PorterStemmer().stem if english else words.stemmer(language)
        wordnet = words.wordnet() if english else None
        self.lacks_wordnet = english and wordnet is None
        self._stemmer = SimpleNamespace(stem=functools.cache(stem or str))
        self._wordnet = SimpleNamespace(synsets=lambda word: []) if wordnet is None else wordnet
        self._rouge = rouge_scorer(*_ROUGE.values())
        self._ter = TER()

        stages = ["exact"]
        if stem:
            stages.append("porter" if english else "snowball")
        if wordnet is not None:
            stages.append(f"wordnet-{wordnet.get_version()}")
        self.signatures = {
            **dict.fromkeys(_ROUGE, f"rouge-score:{version('rouge-score')}|tok:retold|stem:no|measure:f1"),
            "ter": f"sacrebleu:{version('sacrebleu')}|tok:retold|level:sentence",
            "meteor": f"nltk:{version('nltk')}|tok:retold|match:{'+'.join(stages)}|params:0.9,3,0.5",
        }

    def score(self, source: str, paraphrase: str) -> dict[str, float]:
        """Each of `METRICS`, from 0 to 1. TER passes 1 when there are more edits than source words."""
        reference, hypothesis = tokenize(source), tokenize(paraphrase)
        rouge = self._rouge.score(source, paraphrase)
        return {
            **{name: rouge[key].fmeasure for name, key in _ROUGE.items()},
            "ter": self._ter.sentence_score(" ".join(hypothesis), [" ".join(reference)]).score / 100,
            "meteor": single_meteor_score(reference, hypothesis, stemmer=self._stemmer, wordnet=self._wordnet),
        }
