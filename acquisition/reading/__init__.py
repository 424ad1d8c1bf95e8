"""Files as people really save them: the one reader behind the admin, REST and the commands.

Every function takes a path, bytes or a binary file object. Pasted text goes in as `text.encode()`.
"""

from .decoding import MAX_BYTES, File
from .errors import AmbiguousColumn, ReadError
from .gold import GoldRow, read_gold
from .outcome import ReadAs
from .pairs import Pair, Pairs, read_aligned, read_pairs
from .sources import SourceRow, Sources, read_sources
from .tables import Options, Row, Table, read_table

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
