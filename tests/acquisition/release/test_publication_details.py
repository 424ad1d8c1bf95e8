import json

import pytest
from markdown_it import MarkdownIt

from acquisition.admin.release import PublicationForm
from acquisition.release import licences
from acquisition.setup import clones
from tests.acquisition.release.releases import files_of, unpacked, worked_campaign, zipped
from tests.acquisition.release.test_release_card import parts
from tests.acquisition.steering.scenes import fresh, verbs
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.needs import need_module
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
TAB, ROUTE = "/admin/campaigns/study/corpus/", "/api/v1/campaigns/study/publication/"
DETAILS = {
    "url": "https://example.org/corpus",
    "creators": ["First Author", "Second Author"],
    "organisations": ["Example Lab"],
    "date_published": "2026-05-04",
    "licence": "cc-by-sa-4.0",
    "source_credit": "From an encyclopedia.",
    "ethics": "Approved by a board.",
}


def test_mlcroissant_reads_the_details_and_the_build_stays_repeatable(tmp_path):
    need_module("mlcroissant", "readers")
    import mlcroissant

    campaign, api = worked_campaign(1, rounds=1, paraphrases_per_input=1), api_client()
    assert api.get(ROUTE).json()["missing"] == ["url", "creators", "date_published"]
    assert api.patch(ROUTE, DETAILS, format="json").json()["missing"] == []
    found = mlcroissant.Dataset(unpacked(campaign, tmp_path) / "croissant.json").metadata
    assert (found.url, str(found.date_published)[:10]) == (DETAILS["url"], "2026-05-04")
    assert [(type(each).__name__, each.name) for each in found.creators] == [
        *(("Person", name) for name in DETAILS["creators"]),
        ("Organization", "Example Lab"),
    ]
    assert found.license == ["https://creativecommons.org/licenses/by-sa/4.0/"]
    assert not found.issues.errors
    assert [text for text in found.issues.warnings if "citeAs" not in text and "version" not in text] == []
    first = zipped(campaign)
    api.patch(ROUTE, DETAILS, format="json")
    assert zipped(campaign) == first and verbs(campaign).count("change_publication") == 1


def test_splitting_a_line_into_two_creators_is_an_edit():
    creators = PublicationForm.base_fields["creators"]
    assert creators.has_changed(["First Author Second Author"], "First Author\r\nSecond Author")
    assert not creators.has_changed(["First Author", "Second Author"], " First Author\r\n\r\nSecond Author")


def test_the_tab_asks_for_what_is_missing_and_a_viewer_cannot_save():
    campaign, client = make_campaign(preset="pilot"), signed_in()
    assert "address of the corpus, creators, date of publication" in client.get(TAB).text
    posted = DETAILS | {"creators": " First Author\r\n\r\nSecond Author", "organisations": "Example Lab"}
    assert signed_in(campaign, "viewer").post(TAB, posted).status_code == 403
    assert client.post(TAB, posted).status_code == 302
    assert api_client().get(ROUTE).json().items() >= DETAILS.items()
    assert "still lacks" not in client.get(TAB).text
    header, body = parts(files_of(campaign)["README.md"])
    assert header["license"] == "cc-by-sa-4.0"
    for words in (
        "First Author; Second Author; Example Lab",
        "2026-05-04",
        "## Sources\n\nFrom an",
        "## Ethics\n\nApp",
    ):
        assert words in body
    clones.clone(fresh(campaign), researcher(), slug="copy")
    assert api_client().get(ROUTE.replace("study", "copy")).json()["url"] == ""


@pytest.mark.parametrize(
    "bad",
    [
        {"url": "javascript:alert(1)"},
        {"licence_url": "example.org"},
        {"date_published": "2026-02-30"},
        {"creators": ["x" * 201]},
        {"creators": "One Name"},
        {"ethics": "a\0b"},
        {"left_out_jobs": ["nothing"]},
    ],
)
def test_a_bad_detail_is_named_and_nothing_is_saved(bad):
    make_campaign(launch=False)
    api = api_client()
    before, refused = api.get(ROUTE).json(), api.patch(ROUTE, DETAILS | bad, format="json")
    assert (refused.status_code, list(refused.json()), api.get(ROUTE).json()) == (400, list(bad), before)


def test_the_tab_takes_only_the_hubs_ids_and_keeps_what_was_typed():
    make_campaign(launch=False)
    shown = signed_in().post(TAB, {"licence": "free for all", "ethics": "A long statement."}).text
    assert "valid choice" in shown and "A long statement." in shown


@pytest.mark.parametrize(
    ("text", "header", "address"),
    [
        ("CC BY 4.0", {"license": "cc-by-4.0"}, "https://creativecommons.org/licenses/by/4.0/"),
        ("Apache-2.0", {"license": "apache-2.0"}, "https://spdx.org/licenses/Apache-2.0.html"),
        ("gpl", {"license": "gpl"}, "https://example.org/terms"),
        (
            "Our Terms v1.2",
            {"license": "other", "license_name": "our-terms-v1-2", "license_link": "https://example.org/terms"},
            "https://example.org/terms",
        ),
    ],
)
def test_rest_takes_any_licence_and_the_card_gives_the_hub_an_id(text, header, address):
    campaign, api = make_campaign(launch=False), api_client()
    assert api.patch("/api/v1/campaigns/study/", {"licence": text}, format="json").json()["licence"] == text
    api.patch(ROUTE, {"licence_url": "https://example.org/terms"}, format="json")
    files = files_of(campaign)
    assert {key: value for key, value in parts(files["README.md"])[0].items() if "license" in key} == header
    assert json.loads(files["croissant.json"])["license"] == address and header["license"] in licences.ADDRESSES


def test_saving_the_tab_keeps_a_licence_of_ones_own():
    campaign, client = make_campaign(launch=False, licence="Our Terms"), signed_in()
    form = client.get(TAB).context["form"]
    client.post(TAB, {name: form[name].value() for name in ("licence", "licence_name")} | {"ethics": "Approved."})
    assert (fresh(campaign).licence, verbs(campaign)[-1]) == ("Our Terms", "change_publication")


def test_the_details_stay_text_in_the_card():
    campaign, lines = make_campaign(launch=False), ["# <b>a</b> [b](http://x)", "- c", "1. d", "---", "```", "==="]
    hostile = {"ethics": "\n    ".join(lines), "creators": ["<i>\n# x"], "url": "https://example.org/><b>"}
    assert api_client().patch(ROUTE, hostile, format="json").status_code == 200
    blocks = MarkdownIt().parse(parts(files_of(campaign)["README.md"])[1])
    assert not [t for block in blocks for t in (block, *(block.children or [])) if t.type.startswith("html")]
    shown = ["".join(child.content for child in block.children) for block in blocks if block.children]
    assert shown[shown.index("Ethics") + 1 :][: len(lines)] == lines
