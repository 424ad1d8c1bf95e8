"""Trains the task classifier of Gohsen et al. (2024) and measures it. Needs the extra `analysis`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import StratifiedGroupKFold

from scoring import token_key
from scoring.corpus.features import extract
from scoring.corpus.profile import MAX_DEPTH, Features, Profile, ProfileError, matrix

FOLDS = 5
_NGRAMS = 500


@dataclass(frozen=True)
class Evaluation:
    tasks: list[str]
    micro_f1: float
    macro_f1: float
    confusion: list[list[int]]  # A row for each true task, a column for each predicted one.

    def __str__(self) -> str:
        width = max(6, *map(len, self.tasks))
        rows: list[list[Any]] = [["", *self.tasks]]
        rows += [[task, *counts] for task, counts in zip(self.tasks, self.confusion, strict=True)]
        return "\n".join(
            [
                f"{FOLDS}-fold cross-validation on {sum(map(sum, self.confusion)):,} pairs: "
                f"micro-F1 {self.micro_f1:.3f}, macro-F1 {self.macro_f1:.3f}",
                "Rows are the true task, columns the predicted one.",
                *("  ".join(f"{cell:>{width}}" for cell in row) for row in rows),
            ]
        )


def train(examples: Mapping[str, Sequence[tuple[str, str]]]) -> tuple[Profile, Evaluation]:
    """Cross-validate on each task's pairs, then fit on all of them."""
    if len(examples) < 2:
        raise ProfileError("A profile needs at least two tasks.")
    for task, own in examples.items():
        if len(set(groups(own))) < FOLDS:
            raise ProfileError(f"The task {task} needs at least {FOLDS} pairs that share no sentence.")
    pairs = [pair for own in examples.values() for pair in own]
    truth = [task for task, own in examples.items() for _ in own]
    splits = folds(pairs, truth)
    features = extract(pairs)

    predicted = np.empty(len(pairs), dtype=object)
    for training, held_out in splits:
        profile = fit([features[i] for i in training], [truth[i] for i in training])
        predicted[held_out] = profile.predict([features[i] for i in held_out])
    tasks = sorted(examples)
    return fit(features, truth), Evaluation(
        tasks=tasks,
        micro_f1=float(f1_score(truth, predicted, average="micro")),
        macro_f1=float(f1_score(truth, predicted, average="macro")),
        confusion=confusion_matrix(truth, predicted, labels=tasks).tolist(),
    )


def groups(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """A number for each pair, shared by pairs that are linked through a sentence on either side."""
    if not pairs:
        return np.zeros(0, dtype=int)
    sentences, ends = np.unique([token_key(text) for pair in pairs for text in pair], return_inverse=True)
    links = coo_array((np.ones(len(pairs)), (ends[::2], ends[1::2])), shape=(len(sentences),) * 2)
    return connected_components(links, directed=False)[1][ends[::2]]


def folds(pairs: Sequence[tuple[str, str]], tasks: Sequence[str]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The indices to train and to test on in each fold. No sentence is in two folds."""
    linked = groups(pairs)
    if len(set(linked)) < FOLDS:
        raise ProfileError(f"The tasks share so many sentences that they cannot be cut into {FOLDS} folds.")
    return list(StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0).split(tasks, tasks, linked))


def fit(features: Sequence[Features], tasks: Sequence[str]) -> Profile:
    ngrams = [ngram for ngram, _ in Counter(g for pair in features for g in pair.ngrams).most_common(_NGRAMS)]
    # At the default of sqrt(columns) a split, the n-grams would crowd out the four measures.
    forest = RandomForestClassifier(
        criterion="entropy", max_depth=MAX_DEPTH, max_features=0.2, class_weight="balanced", random_state=0
    )
    return flatten(forest.fit(matrix(features, ngrams), tasks), ngrams)


def flatten(forest: RandomForestClassifier, ngrams: list[str]) -> Profile:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        below = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(below < 0, np.arange(tree.node_count)[:, None], below))
    return Profile(
        tasks=forest.classes_.tolist(),
        ngrams=ngrams,
        roots=roots,
        children=np.concatenate(children),
        column=np.concatenate([tree.feature.clip(min=0) for tree in trees]),
        threshold=np.concatenate([tree.threshold for tree in trees]),
        votes=np.concatenate([tree.value[:, 0] for tree in trees]),
    )
