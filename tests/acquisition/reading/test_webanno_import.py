import io
import json
import zipfile
from dataclasses import astuple
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.reading import webanno
from acquisition.reading.webanno import LinkCount, WebAnnoError, read_webanno
from hits.kinds.alignment_form import AlignmentForm
from scoring.alignment import agreement_by_level
from tests.acquisition.reading import forms
from tests.support.alignment import A, B, readable
from tests.support.spans import span_text

TEXT = f"{A}\r\n{B}\n"


def span(layer, key, words, role="Argument", text=TEXT):
    begin = len(text[: text.rindex(words)].encode("utf-16-le")) // 2
    end = begin + len(words.encode("utf-16-le")) // 2
    return f'<c:{layer} xmi:id="{key}" begin="{begin}" end="{end}" ParaphraseElementName="{role}"/>'


def link(layer, source, target, tag):
    return f'<c:{layer}Link xmi:id="9" Governor="{source}" Dependent="{target}" ParaphraseType="{tag}"/>'


def xmi(*nodes, text=TEXT, who="kim"):
    return (
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:c="http:///webanno/custom.ecore" xmlns:cas="cas">'
        f'<cas:Sofa sofaString={quoteattr(text)}/><cas:DocumentMetaData documentId="{who}"/>'
        f"{''.join(nodes)}</xmi:XMI>"
    ).encode()


def zipped(*documents, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        archive.writestr("__MACOSX/._0.xmi", b"\0")
        for number, document in enumerate(documents):
            archive.writestr(f"export/{number}.xmi", document)
    return stream.getvalue()


def read(data):
    return read_webanno(io.BytesIO(data))


FULL = xmi(
    span("Sentence", 1, A[:-1]),
    span("Sentence", 2, B),
    span("Event", 3, A[:-1]),
    span("Event", 4, B[:-1]),
    span("ParaphraseElement", 5, "feed", "Verb"),
    span("ParaphraseElement", 6, "not", "Negative"),
    span("ParaphraseElement", 7, "starved", "Verb"),
    link("Sentence", 2, 1, "Sure Paraphrase"),
    link("Event", 3, 4, "Unsure Paraphrase"),
    link("ParaphraseElement", 5, 7, "Reverse Paraphrase"),
    link("ParaphraseElement", 6, 5, "neg"),
)


def test_a_document_becomes_an_alignment_that_the_form_would_accept():
    (pair,) = read(FULL).pairs
    assert (pair.a, pair.b) == (A, B)
    assert readable(pair.alignments["kim"]) == {
        ("sentence", "sure", A, B),
        ("event", "unsure", A[:-1], B[:-1]),
        ("element", "antonym", "feed", "starved"),
        ("element", "negation", "not", "feed"),
    }
    assert AlignmentForm({"alignment": json.dumps(pair.alignments["kim"])}, payload={"a": A, "b": B}).is_valid()


def test_a_file_a_folder_and_a_zip_read_alike(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "kim.xmi").write_bytes(FULL)
    (tmp_path / "in" / "typesystem.xml").write_text("<types/>")
    (tmp_path / "all.zip").write_bytes(zipped(FULL))
    for source in ("in", "in/kim.xmi", "all.zip"):
        assert read_webanno(tmp_path / source) == read(FULL)
    with pytest.raises(WebAnnoError, match="gone.zip: cannot be read"):
        read_webanno(tmp_path / "gone.zip")


@given(*[st.text("a😀𝒳é\u0301ב", min_size=1)] * 3)
def test_utf16_offsets_become_code_points(first, before, words):
    text = f"{first}\n{before} {words}"
    (pair,) = read(xmi(span("Event", 1, words, text=text), text=text)).pairs
    (event,) = pair.alignments["kim"]["spans"]
    assert (event["side"], span_text(pair.b, event)) == ("b", words)


def test_documents_of_one_pair_merge_and_every_link_is_accounted_for():
    ends = span("Sentence", 1, A), span("Sentence", 2, B)
    tags = ["Sure Paraphrase", "Same Wording", "Sure Paraphrase", "Great", "neg"]
    documents = [xmi(*ends, link("Sentence", 1, 2, tag)) for tag in tags]
    result = read(zipped(*documents, xmi(link("Sentence", 1, 2, "Same Wording"), who="lee")))
    (pair,) = result.pairs
    assert [readable(alignment) for alignment in pair.alignments.values()] == [
        {("sentence", "sure", A, B)},
        set(),
    ]
    assert result.links["sentence"] == LinkCount(read=6, kept=1, repeated=1, conflicting=1, unusable=3)
    assert len(result.notes) == 4 and "export/3.xmi: SentenceLink 9 has the unknown label 'Great'." in result.notes


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"source,paraphrase", "upload.xmi: is not well-formed"),
        (b'<?xml version="1.0" encoding="nope"?><a/>', "not well-formed"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DTD"),
        (b"<a/>", "not UIMA XMI"),
        (xmi(text="One line."), "two lines, but has 1"),
        (xmi(text="a\n" + "b" * 10_000), "longer than 10,000"),
        (xmi(*["<c:Event/>"] * 1_001), "more than 1,000"),
        (xmi('<c:Event xmi:id="7" begin="0" end="1"/>', text="😀\nb"), "Event 7 has an offset"),
        (xmi('<c:Event begin="0" end="3"/>', text="a\nb"), "exactly one of the two"),
        (xmi(span("ParaphraseElement", 1, "feed", "Noun")), "other than Verb"),
        (zipped(), "No .xmi file"),
        (zipped(FULL)[:-30], "zip is damaged"),
        (zipped(FULL, method=zipfile.ZIP_BZIP2), "plain zip"),
        (zipped(FULL, b" " * 2_000_001), "export/1.xmi: larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(data, message):
    with pytest.raises(WebAnnoError, match=message):
        read(data)


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 1), ("MAX_TOTAL_BYTES", len(FULL))])
def test_too_much_at_once_is_refused(monkeypatch, limit, value):
    monkeypatch.setattr(webanno, limit, value)
    assert read(zipped(FULL)).documents == 1
    with pytest.raises(WebAnnoError, match="import in parts"):
        read(zipped(FULL, FULL))


def test_any_damaged_byte_of_a_zip_is_harmless_or_refused():
    good = zipped(FULL)
    for index in range(len(good)):
        try:
            result = read(good[:index] + bytes([good[index] ^ 0xFF]) + good[index + 1 :])
        except WebAnnoError:
            continue
        assert result == read(FULL)


def test_samesame_imports_with_every_link_accounted_for(public_data):
    result = read_webanno(public_data / "samesame")
    assert (result.documents, len(result.pairs)) == (204, 39)
    assert [count.read for count in result.links.values()] == [111, 192, 643]
    found = [alignment for pair in result.pairs for alignment in pair.alignments.values()]
    assert sum(len(alignment["links"]) for alignment in found) == sum(c.kept for c in result.links.values())
    for count in result.links.values():
        assert count.read == sum(astuple(count)[1:])
    assert len(result.notes) == sum(c.conflicting + c.unusable for c in result.links.values())
    kappas = [round(level.kappa, 2) for level in agreement_by_level(result.pairs).values()]
    assert kappas == [0.40, 0.69, 0.79]  # as in docs/internals/evidence.md


def test_a_project_export_gives_the_annotators_work_in_its_inner_zips():
    inner = {
        who: forms.zipped({f"{who}.xmi": FULL.replace(b"kim", who.encode()), "typesystem.xml": b"<a/>"})
        for who in ("kim", "lee", "CURATION_USER")
    }
    project = {
        "exportedproject42.json": b"{}",
        "source/pair.xmi": xmi(who="source"),
        "annotation/pair.txt/webanno1export.zip": inner["kim"],
        "annotation/pair.txt/webanno2export.zip": inner["lee"],
        "annotation/pair.txt/INITIAL_CAS.zip": zipped(xmi(who="nobody")),
        "curation/pair.txt/webanno3export.zip": inner["CURATION_USER"],
    }
    [pair] = read(forms.zipped(project)).pairs
    assert pair.alignments == dict.fromkeys(["kim", "lee"], read(FULL).pairs[0].alignments["kim"])
