"""The lock, and the plain SQL of the busiest paths."""
