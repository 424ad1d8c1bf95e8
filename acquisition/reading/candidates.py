"""Systems' outputs for a campaign's sources."""

from typing import NamedTuple, Unpack

from acquisition.reading import headers, limits
from acquisition.reading.decoding import MAX_BYTES, File
from acquisition.reading.errors import ReadError, listed
from acquisition.reading.outcome import ReadAs
from acquisition.reading.tables import Options, open_stream

MOST = 100_000


class Candidate(NamedTuple):
    line: int
    source: str
    source_ref: str
    paraphrase: str
    system: str


def read_candidates(
    file: File,
    *,
    system: str = "",
    source_column: str | None = None,
    id_column: str | None = None,
    paraphrase_column: str | None = None,
    **options: Unpack[Options],
) -> tuple[list[Candidate], ReadAs]:
    """`system` is for the rows that name none."""
    stream = open_stream(file, "", MAX_BYTES, options, source_column, id_column, paraphrase_column)

    def named(name: str) -> str | None:
        return headers.find(stream.columns, [headers.key(name)])

    source = stream.optional("source_column", source_column, named("source"))
    ref = stream.optional("id_column", id_column, named("source_ref"))
    text, maker = stream.optional("paraphrase_column", paraphrase_column, named("paraphrase")), named("system")
    needed = {"source or source_ref": source or ref, "paraphrase": text, "system": maker or system}
    if missing := [name for name, found in needed.items() if not found]:
        raise ReadError(
            f"There is no column {', and no column '.join(missing)}; the file has {listed(stream.columns)}. "
            "Give it the header source, paraphrase, system. Or name the columns in the reading options, and the system "
            "beside the file.",
            stream.header_line,
        )
    found: list[Candidate] = []
    for line, cells in stream.rows():
        limits.check(len(found) + 1, MOST, "candidates", line)
        *texts, name = (cells.get(column, "").strip() if column else "" for column in (source, ref, text, maker))
        found.append(Candidate(line, texts[0], texts[1], texts[2], name or system))
    read_as = stream.read_as.copy()
    read_as["unused_columns"] = [column for column in stream.columns if column not in (source, ref, text, maker)]
    read_as["id_column"], read_as["paraphrase_column"] = ref, text or ""
    if source:
        read_as["source_column"] = source
    return found, read_as
