from datetime import timedelta

import pytest
from django.utils import timezone

from acquisition.models import Campaign, Upload
from acquisition.studies import lifecycle
from tests.acquisition.setup.helpers import API, SETUP, file
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign, sentence
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def send(client, **data):
    return client.post(f"{SETUP}sources/", data)["Location"]


def texts(campaign):
    return list(campaign.chains.order_by("id").values_list("source", flat=True))


def test_a_new_campaign_takes_its_preset_task_and_a_free_slug(owner):
    for name in ("Bridges", "Bridges", "桥"):
        owner.post("/admin/new-campaign/", {"name": name, "language": "en", "task": "compression", "paper": "on"})
    assert list(Campaign.objects.order_by("pk").values_list("slug", "keep", "task")) == [
        (slug, None, "compression") for slug in ("bridges", "bridges-2", "qiao")
    ]
    assert "fewer words" in Campaign.objects.first().texts["paraphrase"]


def test_a_bad_language_is_refused_and_pasted_text_survives(owner):
    given = {"name": "A", "language": "English", "task": "paraphrase", "pasted": sentence(1)}
    page = owner.post("/admin/new-campaign/", given).text
    assert "Use a code such as" in page and sentence(1) in page
    assert not Campaign.objects.exists()


def test_nothing_is_imported_until_confirmed_and_another_session_can_confirm(owner):
    campaign = make_campaign(0, launch=False)
    preview = send(owner, file=file(f"id;text;topic\nb7;{sentence(1)};rivers\nb8;Too short.;x\nb9;{sentence(1)};y\n"))
    page = owner.get(preview).text
    assert "1 source will be imported" in page and "Too short: 2 words" in page and "Duplicate of line 2" in page
    assert texts(campaign) == []
    signed_in().post(preview, {"import": ""})
    assert list(campaign.chains.values_list("source", "ref", "extra")) == [(sentence(1), "b7", {"topic": "rivers"})]
    assert not Upload.objects.exists()
    assert "has been imported" in owner.post(preview, {"import": ""}, follow=True).text


def test_an_unclear_column_is_asked_for_and_the_first_sentence_can_be_taken(owner):
    campaign = make_campaign(0, launch=False)
    preview = send(owner, file=file(f"left\tright\n{sentence(1)}\t{sentence(2)} Then came more.\n", "two.tsv"))
    page = owner.get(preview).text
    assert "not clear which column" in page and 'name="import"' not in page
    owner.post(preview, {"import": "", "column": "right", "first_sentence": "on"})
    assert texts(campaign) == [sentence(2)]


def test_ticks_on_filtered_lines_are_remembered_across_pages(owner):
    campaign = make_campaign(0, launch=False)
    preview = send(owner, pasted="\n".join(f"Short line {n}." for n in range(1, 61)))
    second = owner.post(preview, {"page": 2, "keep": [3]})
    owner.post(preview, {"import": "", "keep": [second.context["kept_elsewhere"], 55]})
    assert texts(campaign) == ["Short line 3.", "Short line 55."]


def test_all_filtered_lines_can_be_kept_but_not_duplicates_or_wordless_ones(owner):
    campaign = make_campaign(0, launch=False)
    preview = send(owner, pasted="Short <script>one.\nShort <script>one.\n...\nHe left.")
    assert "<script>one" not in owner.get(preview).text
    assert "Every line would be skipped" in owner.post(preview, {"import": ""}, follow=True).text
    owner.post(preview, {"import_all": ""})
    assert texts(campaign) == ["Short <script>one.", "He left."]


def test_an_unreadable_file_names_its_line_and_can_be_discarded(owner):
    make_campaign(0, launch=False)
    preview = send(owner, file=file(f'{{"text": "{sentence(1)}"}}\n{{"text": \n', "bad.jsonl"))
    assert "Line 2" in owner.get(preview).text
    owner.post(preview, {"discard": ""})
    assert not Upload.objects.exists()


def test_an_upload_is_its_senders_alone_and_is_replaced_or_expires(owner):
    campaign = make_campaign(0, launch=False)
    first, second = send(owner, pasted=sentence(1)), send(owner, pasted=sentence(2))
    assert Upload.objects.count() == 1
    owner.post(first, {"import": ""})
    signed_in(campaign, "editor", name="colleague").post(second, {"import": ""})
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    owner.post(second, {"import": ""})
    assert texts(campaign) == []


def test_sources_added_to_a_running_campaign_reach_workers_and_a_closed_one_refuses(owner):
    campaign = make_campaign(1, preset="pilot")
    Person(campaign)
    owner.post(send(owner, pasted=sentence(9)), {"import": ""})
    assert Person(campaign).page.texts["input"] == sentence(9)
    assert_verified()
    lifecycle.close(campaign, None)
    assert "Clone it" in owner.post(send(owner, pasted=sentence(8)), {"import": ""}, follow=True).text


def test_sources_are_removed_from_a_draft_only_and_never_from_another_campaign(owner):
    campaign, other = make_campaign(4, launch=False), make_campaign(1, slug="other")
    ids = list(campaign.chains.order_by("id").values_list("id", flat=True))
    owner.post(f"{SETUP}sources/remove/", {"source": [ids[0], other.chains.get().pk]})
    assert api_client().post(f"{API}remove-sources/", {"ids": [ids[1]]}, format="json").json() == {"removed": 1}
    assert texts(campaign) == [sentence(2), sentence(3)]
    owner.post(f"{SETUP}sources/remove/", {"all": ""})
    refusal = owner.post("/admin/campaigns/other/setup/sources/remove/", {"all": ""}, follow=True)
    assert "only before launch" in refusal.text
    assert (texts(campaign), texts(other)) == ([], [sentence(0)])


def test_the_list_of_sources_is_paged(owner):
    make_campaign(51, launch=False)
    after = owner.get(f"{SETUP}sources/").context["following"]
    assert [chain.source for chain in owner.get(f"{SETUP}sources/?after={after}").context["chains"]] == [sentence(50)]
