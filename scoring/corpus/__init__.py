"""What is in a corpus of sentence pairs: its statistics, how easy it is, and which tasks it resembles."""
