"""Files as people really save them: the one reader behind the admin, REST and the commands.

Every function takes a path, bytes or a binary file object. Pasted text goes in as `text.encode()`.
"""

from acquisition.reading.decoding import MAX_BYTES, File
from acquisition.reading.errors import AmbiguousColumn, ReadError
from acquisition.reading.gold import GoldRow, read_gold
from acquisition.reading.outcome import ReadAs
from acquisition.reading.pairs import Pair, Pairs, read_aligned, read_pairs
from acquisition.reading.sources import SourceRow, Sources, read_sources
from acquisition.reading.tables import Options, Row, Table, read_table

__all__ = [
    "MAX_BYTES",
    "AmbiguousColumn",
    "File",
    "GoldRow",
    "Options",
    "Pair",
    "Pairs",
    "ReadAs",
    "ReadError",
    "Row",
    "SourceRow",
    "Sources",
    "Table",
    "read_aligned",
    "read_gold",
    "read_pairs",
    "read_sources",
    "read_table",
]
