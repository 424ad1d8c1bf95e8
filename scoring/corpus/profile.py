"""A trained task classifier: a random forest held as arrays of numbers and names.

The file is NumPy's `.npz` without pickles, so loading runs no code and does not depend on the version of
scikit-learn that grew the trees.
"""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

MAX_DEPTH = 15
# Raise with any change to the features or to the arrays.
_FORMAT = 1
_MEASURES = 4


class ProfileError(Exception):
    """A profile cannot be trained, loaded or applied. The message says why."""


@dataclass(frozen=True)
class Features:
    measures: tuple[float, float, float, float]  # Compression ratio, ROUGE-1, BLEU, embedding cosine.
    ngrams: dict[str, float]


def matrix(features: Sequence[Features], ngrams: Sequence[str]) -> np.ndarray:
    """A row for each pair: its measures, then its frequency of each of `ngrams`."""
    columns = {ngram: column for column, ngram in enumerate(ngrams, start=_MEASURES)}
    rows = np.zeros((len(features), _MEASURES + len(ngrams)), dtype=np.float32)
    for row, pair in zip(rows, features, strict=True):
        row[:_MEASURES] = pair.measures
        for ngram in pair.ngrams.keys() & columns.keys():
            row[columns[ngram]] = pair.ngrams[ngram]
    return rows


@dataclass(frozen=True, eq=False)
class Profile:
    """All trees' nodes are numbered together. A leaf is both of its own children."""

    tasks: list[str]
    ngrams: list[str]
    roots: np.ndarray
    children: np.ndarray
    column: np.ndarray
    threshold: np.ndarray
    votes: np.ndarray

    def predict(self, features: Sequence[Features]) -> list[str]:
        rows = matrix(features, self.ngrams)
        nodes = np.tile(self.roots, (len(rows), 1))
        for _ in range(MAX_DEPTH):
            goes_right = np.take_along_axis(rows, self.column[nodes], axis=1) > self.threshold[nodes]
            nodes = self.children[nodes, goes_right.astype(int)]
        return [self.tasks[index] for index in self.votes[nodes].sum(axis=1).argmax(axis=1)]

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.part")
        try:
            with partial.open("wb") as file:
                np.savez_compressed(file, format=_FORMAT, **vars(self))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path) -> "Profile":
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                arrays = dict(stored)
            if arrays.pop("format") != _FORMAT:
                raise ValueError("another format")
            profile = cls(arrays.pop("tasks").tolist(), arrays.pop("ngrams").tolist(), **arrays)
            profile._check()
        except OSError as error:
            raise ProfileError(f"{path} cannot be read: {error.strerror}.") from error
        except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ProfileError(f"{path} is not a task profile of this version. Run `retold train_profile`.") from error
        return profile

    def _check(self) -> None:
        nodes = len(self.threshold)
        shapes = (self.children.shape, self.column.shape, self.votes.shape)
        limits = ((self.roots, nodes), (self.children, nodes), (self.column, _MEASURES + len(self.ngrams)))
        if shapes != ((nodes, 2), (nodes,), (nodes, len(self.tasks))) or not all(
            indices.dtype.kind == "i" and 0 <= indices.min() <= indices.max() < limit for indices, limit in limits
        ):
            raise ValueError("the arrays do not form trees")
