"""Alignments of a pair on three levels, after Benikova and Zesch (2017)."""

from scoring.alignment.agreement import LevelAgreement, agreement_by_level
from scoring.alignment.compositionality import CompositionRow, CompositionTable, compositionality_tables
from scoring.alignment.proposals import ProposedEvent, is_available, propose_events
from scoring.alignment.shape import LABELS, LEVELS, ROLES, AlignedPair, Alignment, Link, Span

__all__ = [
    "LABELS",
    "LEVELS",
    "ROLES",
    "AlignedPair",
    "Alignment",
    "CompositionRow",
    "CompositionTable",
    "LevelAgreement",
    "Link",
    "ProposedEvent",
    "Span",
    "agreement_by_level",
    "compositionality_tables",
    "is_available",
    "propose_events",
]
