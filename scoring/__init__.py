"""Pure functions on texts and votes. Importing this package loads no model and no numeric library."""

from scoring.metrics import SIGNATURE, SIGNATURES, Divergence, divergence
from scoring.set_diversity import Diversity, diversity
from scoring.tokens import identity_key, identity_spans, token_key, token_spans, tokenize
from scoring.votes import verdict, votes_needed

__all__ = [
    "SIGNATURE",
    "SIGNATURES",
    "Divergence",
    "Diversity",
    "divergence",
    "diversity",
    "identity_key",
    "identity_spans",
    "token_key",
    "token_spans",
    "tokenize",
    "verdict",
    "votes_needed",
]
