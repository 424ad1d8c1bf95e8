from hits.texts import wording
from tests.support.campaigns import api_client, make_campaign

MANY_LINKS = f"[a]: https://example.org/{'x' * 9_000}\n\n" + "[a] " * 2_000


def test_a_text_that_would_make_a_huge_page_is_refused_by_name(db):
    make_campaign(launch=False)
    refused = api_client().patch("/api/v1/campaigns/study/", {"texts": {"consent": MANY_LINKS}}, format="json")
    assert refused.status_code == 400 and "200,000 characters" in refused.json()["texts"][0]


def test_one_that_is_stored_already_is_shown_as_it_was_typed():
    assert len(wording.render(MANY_LINKS + "<script>")) < 20_000
    assert "&lt;script&gt;" in wording.render(MANY_LINKS + "<script>")
    assert 'href="https://example.org/"' in wording.render("[a]\n\n[a]: https://example.org/")
