"""Annotation jobs: ratings, audits, comparisons and alignments of pairs."""
