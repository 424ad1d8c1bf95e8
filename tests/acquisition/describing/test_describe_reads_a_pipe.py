import os
from pathlib import Path

from acquisition.describing.pairs import read_files


def test_pairs_from_a_pipe_can_be_read_and_read_again():
    reading, writing = os.pipe()
    os.write(writing, b"source,paraphrase\nThe mill burned.,Fire took the mill.\n")
    os.close(writing)
    try:
        pairs = read_files(Path(f"/dev/fd/{reading}"))
        assert [pair.paraphrase for pair in [*pairs, *pairs]] == ["Fire took the mill."] * 2
    finally:
        os.close(reading)
