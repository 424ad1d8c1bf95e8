"""What utterances and benchmark questions need: context, values to keep, and variety."""
