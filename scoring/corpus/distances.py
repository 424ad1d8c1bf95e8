"""Distances in meaning and in syntax between English texts. Needs the extra `analysis`."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.breakdown import Distance
from scoring.corpus import features
from scoring.corpus.profile import ProfileError

DEPTH = 3  # of a dependency tree; the levels below say more about length than about form
MOST_CHILDREN = 8
SIGNATURES = {
    "embedding_distance": f"1-cosine|{features.EMBEDDER}",
    "syntactic_distance": f"apted|{features.TAGGER}|dep|depth:{DEPTH}|children:{MOST_CHILDREN}",
}


class Tree(NamedTuple):
    name: str
    children: tuple["Tree", ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)


def among(texts: Sequence[str]) -> dict[str, Distance]:
    """Each distance, for any two of these texts. Raises ProfileError if a library or a model is missing."""
    embedder, texts = features.models()[1], sorted(set(texts))
    trees = dict(zip(texts, map(_outline, _parser().pipe(texts)), strict=True))
    vectors = dict(zip(texts, embedder.encode(texts, normalize_embeddings=True), strict=True))
    return {
        "embedding_distance": lambda a, b: max(0.0, 1 - float(vectors[a] @ vectors[b])),
        "syntactic_distance": lambda a, b: tree_distance(trees[a], trees[b]),
    }


@functools.lru_cache(maxsize=10_000)
def tree_distance(one: Tree, other: Tree) -> float:
    """Tree edit distance over the size of the larger tree, and at most 1."""
    from apted import APTED
    from apted.helpers import Tree as Node

    def node(tree: Tree) -> Any:  # APTED tells nodes apart by their identity
        return Node(tree.name, *map(node, tree.children))

    return min(1.0, APTED(node(one), node(other)).compute_edit_distance() / max(one.size, other.size))


@functools.cache
def _parser() -> Any:
    try:
        import apted  # noqa: F401
        import spacy
    except ImportError as error:
        raise ProfileError(f'{error.name} is missing. In the checkout, run: pip install ".[analysis]"') from error
    return spacy.load(features.TAGGER, exclude=["ner", "lemmatizer"])


def _outline(parsed: Any) -> Tree:
    """The relations at the top of each sentence's tree, without words or punctuation."""

    def below(tokens: Any, depth: int) -> tuple[Tree, ...]:
        words = [token for token in tokens if not (token.is_punct or token.is_space)] if depth else []
        return tuple(Tree(word.dep_, below(word.children, depth - 1)) for word in words[:MOST_CHILDREN])

    return Tree("text", below((sentence.root for sentence in parsed.sents), DEPTH))
