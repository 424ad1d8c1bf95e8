"""A researcher's side of the crowd: ways in, Prolific, paying and erasure."""
