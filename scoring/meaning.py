"""Does a paraphrase still say what its source says? An entailment model is asked in both directions.

The score is the lower of the two probabilities, so dropped and added details both lower it. It is advice:
the model misses swapped roles and flags some good pairs. Only `load` imports torch and transformers.
"""

import functools
import importlib.util
import os
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

DEFAULT_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
THRESHOLD = 0.5  # A score below this is flagged.
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_MULTILINGUAL_THRESHOLD = 0.1  # docs/internals/evidence.md has the reason
# Those that it was trained to infer in, by its card.
_ITS_LANGUAGES = frozenset(
    "ar bn de en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta tr uk ur vi zh".split()  # noqa: SIM905
)

_INSTALL = 'They come with retold[meaning]. In the checkout, run: pip install ".[meaning]"'
_CHOOSE = "set RETOLD_MEANING_MODEL to the name or folder of an entailment (NLI) model"
_MAX_PIECES = 512  # Word pieces in a pair: the window of BERT-sized models.


class MeaningUnavailable(Exception):
    """The check cannot run. The message names the cause and the remedy."""


def is_installed() -> bool:
    """Whether the `meaning` extra is there. The model may still need downloading."""
    return all(importlib.util.find_spec(package) for package in ("torch", "transformers"))


def model_name() -> str:
    return os.environ.get("RETOLD_MEANING_MODEL", "").strip() or DEFAULT_MODEL


def _is(name: str, model: str) -> bool:
    """A folder with a model's name is taken for a copy of it."""
    return Path(name).name == Path(model).name


def choose(language: str, *, kept: str = "") -> str:
    """The model that a study has `kept`, or else the operator's, or else the default for the language."""
    operators = os.environ.get("RETOLD_MEANING_MODEL", "").strip()
    if kept:
        return operators if _is(operators, kept) else kept
    return operators or (DEFAULT_MODEL if language.split("-")[0] == "en" else MULTILINGUAL)


def threshold(name: str) -> float:
    return _MULTILINGUAL_THRESHOLD if _is(name, MULTILINGUAL) else THRESHOLD


def misfit(name: str, language: str) -> str:
    """Why this model's scores may mean little in this language. Of a model that we do not know, nothing is said."""
    known = {"en"} if _is(name, DEFAULT_MODEL) else _ITS_LANGUAGES if _is(name, MULTILINGUAL) else None
    if known is None or language.split("-")[0] in known:
        return ""
    return f"The meaning model {Path(name).name} was not trained for the language {language}, so its flags may mislead."


class MeaningModel:
    """A loaded entailment model. Get one from `load`."""

    def __init__(self, tokenizer: Any, network: Any, entailment: int, signature: str) -> None:
        self.signature = signature
        self._tokenizer = tokenizer
        self._network = network
        self._entailment = entailment
        self._window = min(_MAX_PIECES, tokenizer.model_max_length)
        self._lock = threading.Lock()  # A tokenizer changes its own settings on each call.

    def scores(self, pairs: Iterable[tuple[str, str]]) -> list[float]:
        """For each (source, paraphrase), a score from 0 to 1. Higher is safer."""
        with self._lock:
            return [self._score(source, paraphrase) for source, paraphrase in pairs]

    def _score(self, source: str, paraphrase: str) -> float:
        """One pair a pass: that needs no padding, and a score never depends on its neighbours."""
        import torch

        if source.split() == paraphrase.split():
            return 1.0  # The model can doubt even this, on a long text.
        if not source.strip() or not paraphrase.strip():
            return 0.0
        both_ways = self._tokenizer(
            [source, paraphrase], [paraphrase, source], padding=True, return_tensors="pt", verbose=False
        )
        if both_ways["input_ids"].shape[1] > self._window:
            # Compare half with half. Cutting the pair short would hide a dropped ending.
            return min(map(self._score, _halves(source), _halves(paraphrase)))
        with torch.inference_mode():
            logits = self._network(**both_ways).logits
        return logits.softmax(dim=-1)[:, self._entailment].min().item()


def load(name: str | None = None) -> MeaningModel:
    """The model with this Hugging Face name or in this folder; by default, `model_name()`.

    It is downloaded on first use and loaded once a process. A failure is not remembered.
    """
    return _load(name or model_name())


@functools.lru_cache(maxsize=2)
def _load(name: str) -> MeaningModel:
    try:
        import torch  # noqa: F401 (transformers imports without it, and fails later)
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
        from transformers.utils.logging import disable_progress_bar
    except (ImportError, OSError) as error:
        raise MeaningUnavailable(f"The meaning check needs torch and transformers ({error}). {_INSTALL}") from error
    folder = Path(os.path.expanduser(name))
    if name.startswith(("/", ".", "~")) and not folder.is_dir():
        raise MeaningUnavailable(f"There is no meaning model in {name}: it is not a folder. Please {_CHOOSE}.")
    place = str(folder) if folder.is_dir() else name
    disable_progress_bar()
    try:
        network = AutoModelForSequenceClassification.from_pretrained(place, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(place, trust_remote_code=False)
    except Exception as error:  # The hub, the weight formats and the tokenizers each raise their own kinds.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise MeaningUnavailable(
            f"The meaning model {name} could not be loaded: {cause}. "
            f"Check the name and the connection to Hugging Face, or {_CHOOSE}."
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise MeaningUnavailable(f"The meaning model {name} has no tokenizer files. Add them, or {_CHOOSE}.")
    labels = {label.lower(): index for index, label in network.config.id2label.items()}
    if "entailment" not in labels:
        raise MeaningUnavailable(
            f"The meaning model {name} has no entailment label, only {', '.join(labels)}. Please {_CHOOSE}."
        )
    # Signatures are published with a corpus, so they leave out the path to a folder.
    title = folder.resolve().name if folder.is_dir() else name
    _speed_up(network.float().eval())
    own = "" if threshold(name) == THRESHOLD else f"|flag:{threshold(name):g}"
    return MeaningModel(tokenizer, network, labels["entailment"], f"nli|{title}|min{own}|v:1")


def _speed_up(network: Any) -> None:
    """Run the linear layers on oneDNN, which gives the same scores in less time.

    Lower precision is faster still, but bfloat16 moves scores by processor, and int8 ruins them.
    """
    import torch

    def forward(weight: Any, bias: Any, inputs: Any) -> Any:
        return torch.nn.functional.linear(inputs.contiguous().to_mkldnn(), weight, bias).to_dense()

    if torch.backends.mkldnn.is_available():
        for layer in network.modules():
            if isinstance(layer, torch.nn.Linear) and layer.bias is not None:
                weight, bias = layer.weight.detach().to_mkldnn(), layer.bias.detach().to_mkldnn()
                # mypy objects only where torch, which is optional, is installed.
                layer.forward = functools.partial(forward, weight, bias)  # type: ignore[method-assign, unused-ignore]


def _halves(text: str) -> tuple[str, str]:
    """Cut at the space nearest the middle, or at the middle when no space is near it."""
    middle = len(text) // 2
    spaces = (at for at in range(len(text) // 3 + 1, 2 * len(text) // 3) if text[at].isspace())
    cut = min(spaces, key=lambda at: abs(at - middle), default=middle)
    return text[:cut].strip(), text[cut:].strip()
