"""Import alignments from WebAnno XMI with the layers of the SameSame corpus.

A document holds two sentences on two lines and one annotator's work. SameSame spreads a pair over
several documents, one for each pair of events, so documents with the same texts are merged.
"""

import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from acquisition.reading import limits
from acquisition.reading.errors import ReadError
from scoring.alignment import LABELS, LEVELS, AlignedPair, Alignment, Span

MAX_FILES = 5_000
MAX_FILE_BYTES = 2_000_000
MAX_TOTAL_BYTES = 100_000_000
MAX_TEXT_CHARACTERS = 10_000
MAX_ANNOTATIONS = 1_000

_ID = "{http://www.omg.org/XMI}id"
_CUSTOM = "{http:///webanno/custom.ecore}"
_SPAN_LAYERS = {"sentence": "Sentence", "event": "Event", "element": "ParaphraseElement"}
_ROLES = {"Verb": "verb", "Argument": "argument", "Negative": "negation", "Modal": "modal"}
_LABELS = {
    "Same Wording": "same_wording",
    "Sure Paraphrase": "sure",
    "Unsure Paraphrase": "unsure",
    "Unsure Paraphrse": "unsure",  # so spelt in SameSame's element tagset
    "Reverse Paraphrase": "antonym",
    "neg": "negation",
    "mod": "modal",
}


class WebAnnoError(ValueError):
    """The files cannot be imported. The message names the file and the cause."""


@dataclass
class LinkCount:
    """What became of one level's links: `read` is the sum of the others."""

    read: int = 0
    kept: int = 0
    repeated: int = 0  # the same annotator made the same link again
    conflicting: int = 0  # the same annotator made it again under a label that lost
    unusable: int = 0  # no known label, or ends that the label cannot join


@dataclass
class WebAnnoImport:
    pairs: list[AlignedPair] = field(default_factory=list)
    documents: int = 0
    links: dict[str, LinkCount] = field(default_factory=lambda: {level: LinkCount() for level in LEVELS})
    notes: list[str] = field(default_factory=list)  # one for each conflicting or unusable link


class _Mark(NamedTuple):
    """A span without its id: equal marks are one span, whichever document they come from."""

    level: str
    side: str
    start: int
    end: int
    role: str = ""
    event: "_Mark | None" = None
    verbs: tuple[tuple[int, int], ...] = ()  # tell apart events that cover the same words


@dataclass
class _Work:
    """All that one annotator did on one pair."""

    marks: dict[_Mark, None] = field(default_factory=dict)
    links: dict[tuple[_Mark, _Mark], list[tuple[str, str]]] = field(default_factory=dict)  # label, file


def read_webanno(source: Path | str | IO[bytes], name: str = "upload.xmi") -> WebAnnoImport:
    """Read an XMI file, a folder or a zip of them. `name` stands for an open, seekable file."""
    result = WebAnnoImport()
    found: dict[tuple[str, str], dict[str, _Work]] = defaultdict(lambda: defaultdict(_Work))
    documents, total = [], 0
    for file, data in _files(source, name):  # All are measured before the slow work on any.
        total += len(data)
        if len(data) > MAX_FILE_BYTES:
            raise WebAnnoError(f"{file}: larger than {MAX_FILE_BYTES:,} bytes.")
        if not data.startswith(b"PK"):
            documents.append((file, data))
        if len(documents) > MAX_FILES or total > MAX_TOTAL_BYTES:
            raise WebAnnoError(f"More than {MAX_FILES:,} files or {MAX_TOTAL_BYTES:,} bytes: import in parts.")
    for file, data in documents:
        result.documents += 1
        try:
            root = _parse(data)
            texts, marks = _read_marks(root)
        except WebAnnoError as error:
            raise WebAnnoError(f"{file}: {error}") from None
        work = found[texts][_annotator(root, file)]
        work.marks.update(dict.fromkeys(marks.values()))
        _read_links(root, file, marks, work, result)
    if not result.documents:
        raise WebAnnoError("No .xmi file was found. Export the annotations from WebAnno as UIMA XMI.")
    for (a, b), works in found.items():
        result.pairs.append(AlignedPair(a, b, {who: _merge(works[who], result) for who in sorted(works)}))
    return result


def _files(source: Path | str | IO[bytes], name: str) -> Iterator[tuple[str, bytes]]:
    try:
        if not isinstance(source, Path | str):
            yield from _unpack(source, name)
            return
        path = Path(source)
        name = path.name
        if not path.is_dir():
            with path.open("rb") as stream:
                yield from _unpack(stream, name)
            return
        for file in sorted(path.rglob("*")):
            if file.is_file() and _has_suffix(file.name, ".xmi", ".zip"):
                name = file.relative_to(path).as_posix()
                with file.open("rb") as stream:
                    yield from _unpack(stream, name)
    except WebAnnoError:
        raise
    except ReadError as error:
        raise WebAnnoError(f"{name}: {error}") from None
    except OSError as error:
        raise WebAnnoError(f"{name}: cannot be read ({error.strerror or error}).") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise WebAnnoError(f"{name}: the zip is damaged ({error}).") from None


def _unpack(stream: IO[bytes], name: str) -> Iterator[tuple[str, bytes]]:
    """The XMI files, and the inner zips in which a project export keeps them, so that those are measured too."""
    stream.seek(0)
    data = stream.read(MAX_TOTAL_BYTES + 1)
    if not data.startswith(b"PK"):
        yield name, data
        return
    limits.check(len(data), MAX_TOTAL_BYTES, "bytes")
    entries = 0
    for file, inner in _members(data, ".xmi", ".zip"):
        yield file, inner
        if inner.startswith(b"PK"):
            limits.check(entries := entries + 1 + inner.count(b"PK\x01\x02"), limits.ZIP_ENTRIES, "zip entries")
            yield from ((f"{file}/{member}", xmi) for member, xmi in _members(inner, ".xmi"))


def _members(data: bytes, *suffixes: str) -> Iterator[tuple[str, bytes]]:
    """Read one byte past the limit at most, whatever sizes a zip declares."""
    with limits.open_zip(data) as archive:
        is_project = any(PurePosixPath(file).match("exportedproject*.json") for file in archive.namelist())
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            # A project also holds its sources and a curator's merge, which are no annotator's work.
            is_other = "INITIAL_CAS" in entry.filename or (
                is_project and not re.search(r"\bannotation/", entry.filename)
            )
            if is_other or not _has_suffix(entry.filename, *suffixes):
                continue
            # zipfile bounds its output only for these two methods.
            if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise WebAnnoError(f"{entry.filename}: encrypted or not deflated. Make a plain zip.")
            with archive.open(entry) as member:
                yield entry.filename, member.read(MAX_FILE_BYTES + 1)


def _has_suffix(file: str, *suffixes: str) -> bool:
    """macOS adds a hidden "._" file beside each file in a zip."""
    return file.lower().endswith(suffixes) and not PurePosixPath(file).name.startswith(".")


def _parse(data: bytes) -> Element:
    try:
        return ElementTree.fromstring(data, forbid_dtd=True)
    except DefusedXmlException:
        raise WebAnnoError("has a DTD or entities, which XMI never needs.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise WebAnnoError(f"is not well-formed XML ({error}).") from None


def _annotator(root: Element, file: str) -> str:
    meta = root.find("{*}DocumentMetaData")
    return (meta is not None and meta.get("documentId")) or PurePosixPath(file).stem


def _read_marks(root: Element) -> tuple[tuple[str, str], dict[str, _Mark]]:
    """The two texts, and each span by its XMI id."""
    sofa = root.find("{*}Sofa")
    if sofa is None:
        raise WebAnnoError("has no text (cas:Sofa), so it is not UIMA XMI.")
    text = sofa.get("sofaString", "")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise WebAnnoError(f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters.")
    if len(root.findall(_CUSTOM + "*")) > MAX_ANNOTATIONS:
        raise WebAnnoError(f"has more than {MAX_ANNOTATIONS:,} spans and links.")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) != 2:
        raise WebAnnoError(f"the text must be two sentences on two lines, but has {len(lines)}.")
    starts = text.index(lines[0]), text.rindex(lines[1])
    # UIMA counts UTF-16 units, in which an emoji is two.
    units = accumulate((1 + (ord(character) > 0xFFFF) for character in text), initial=0)
    points = {str(unit): index for index, unit in enumerate(units)}

    marks = {}
    for level, layer in _SPAN_LAYERS.items():
        for node in root.findall(_CUSTOM + layer):
            where = f"{layer} {node.get(_ID)}"
            start, end = points.get(node.get("begin", "0")), points.get(node.get("end", "0"))
            if start is None or end is None:
                raise WebAnnoError(f"{where} has an offset outside the text or inside a character.")
            words = text[start:end].strip()
            if not words or "\n" in words:
                raise WebAnnoError(f"{where} must cover words of exactly one of the two sentences.")
            start = text.index(words, start)
            line = int(start >= starts[1])
            start -= starts[line]
            role = _ROLES.get(node.get("ParaphraseElementName", "Argument")) if level == "element" else ""
            if role is None:
                raise WebAnnoError(f"{where} has a ParaphraseElementName other than {', '.join(_ROLES)}.")
            extent = (0, len(lines[line])) if level == "sentence" else (start, start + len(words))
            marks[node.get(_ID, "")] = _Mark(level, "ab"[line], *extent, role)
    return (lines[0], lines[1]), _nest(marks)


def _nest(marks: dict[str, _Mark]) -> dict[str, _Mark]:
    """XMI does not say whose an element is: it goes to the smallest event that covers most of it."""
    events = [mark for mark in marks.values() if mark.level == "event"]

    def owner(element: _Mark) -> _Mark | None:
        def shared(event: _Mark) -> int:
            return min(event.end, element.end) - max(event.start, element.start)

        near = [event for event in events if event.side == element.side and shared(event) > 0]
        return max(near, key=lambda event: (shared(event), event.start - event.end), default=None)

    owners = {mark: owner(mark) for mark in marks.values() if mark.level == "element"}
    verbs = sorted(mark for mark in owners if mark.role == "verb")
    nested = {
        event: event._replace(verbs=tuple((verb.start, verb.end) for verb in verbs if owners[verb] == event))
        for event in events
    }
    nested |= {mark: mark._replace(event=nested[event]) for mark, event in owners.items() if event}
    return {key: nested.get(mark, mark) for key, mark in marks.items()}


def _read_links(root: Element, file: str, marks: dict[str, _Mark], work: _Work, result: WebAnnoImport) -> None:
    for level, layer in _SPAN_LAYERS.items():
        for node in root.findall(f"{_CUSTOM}{layer}Link"):
            result.links[level].read += 1
            tag = node.get("ParaphraseType") or node.get("Argument") or ""
            ends = [marks.get(node.get(end, "")) for end in ("Governor", "Dependent")]
            if tag not in _LABELS:
                problem = f"has the unknown label {tag[:40]!r}" if tag else "has no label"
            elif joined := _orient([end for end in ends if end and end.level == level], _LABELS[tag]):
                work.links.setdefault(joined, []).append((_LABELS[tag], file))
                continue
            else:
                problem = f"has ends that {tag!r} cannot join"
            result.links[level].unusable += 1
            result.notes.append(f"{file}: {layer}Link {node.get(_ID)} {problem}.")


def _orient(ends: list[_Mark], label: str) -> tuple[_Mark, _Mark] | None:
    """A link may have been drawn in either direction."""
    if len(ends) != 2:
        return None
    for source, target in (ends, ends[::-1]):
        if label in ("negation", "modal"):
            fits = (source.role, target.role, source.side) == (label, "verb", target.side)
        else:
            fits = (source.side, target.side) == ("a", "b") and (label != "antonym" or bool(source.role))
        if fits:
            return source, target
    return None


def _merge(work: _Work, result: WebAnnoImport) -> Alignment:
    ids = {mark: f"s{number}" for number, mark in enumerate(work.marks, 1)}
    alignment: Alignment = {"spans": [], "links": []}
    for mark, key in ids.items():
        span = Span(id=key, level=mark.level, side=mark.side, ranges=[[mark.start, mark.end]])
        if mark.level == "element":
            span["role"], span["event"] = mark.role, ids[mark.event] if mark.event else None
        alignment["spans"].append(span)
    for (source, target), given in work.links.items():
        votes = Counter(label for label, _ in given)
        # The label given most often stands; on a tie, the one that claims less.
        winner = max(votes, key=lambda label: (votes[label], LABELS.index(label)))
        alignment["links"].append({"source": ids[source], "target": ids[target], "label": winner})
        count = result.links[source.level]
        count.kept += 1
        count.repeated += votes[winner] - 1
        count.conflicting += len(given) - votes[winner]
        result.notes += [
            f"{file}: one {source.level} link is both {label} and {winner}; {winner} stands."
            for label, file in given
            if label != winner
        ]
    return alignment
