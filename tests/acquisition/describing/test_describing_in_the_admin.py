import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.background import errands
from acquisition.models import Errand
from tests.acquisition.release.releases import worked_campaign
from tests.support.axe import assert_accessible
from tests.support.campaigns import make_campaign, researcher
from tests.support.jobs import make_job, work_through
from tests.support.researchers import share_session

pytestmark = pytest.mark.django_db(transaction=True)
START = "/admin/describe/"
PAIRS = b"source,paraphrase,label\nThe cat sat down.,A cat sat down.,1\nIt rained all day.,The sun shone.,0\n"


@pytest.fixture(autouse=True)
def signed_in(client):
    client.force_login(researcher())


def upload(client, content=PAIRS, name="pairs.csv", **fields):
    return client.post(START, {"file": SimpleUploadedFile(name, content), "language": "de", **fields})


def finished(response):
    assert response.status_code == 302, response.text
    assert errands.run_next()
    return Errand.objects.latest("pk")


def test_a_campaign_is_described_with_or_without_its_negatives(client):
    campaign = worked_campaign(3, people=2, simulated=True, language="de")
    accepted, negative = (campaign.sentences.filter(status=s).count() for s in ("accepted", "not_equivalent"))
    plain = finished(client.post(START, {"study": campaign.pk})).result
    both = finished(client.post(START, {"study": campaign.pk, "negatives": "on"})).result
    assert (plain["pairs"], both["positive"], both["negative"]) == (accepted, accepted, negative)
    assert negative > 0
    assert "Simulated" in plain["notes"][0]


def test_a_jobs_ratings_are_described(client):
    job = make_job(2, language="de")
    work_through(job, lambda page: {"score": "7"})
    report = finished(client.post(START, {"study": job.pk})).result
    assert (report["pairs"], report["scores"]["mean"]) == (2, 7)


def test_a_second_file_is_test_pairs_or_the_other_side(client):
    errand = finished(upload(client, second=SimpleUploadedFile("test.csv", PAIRS)))
    assert (errand.result["pairs"], errand.result["positive"], errand.upload) == (4, 2, None)
    other_side = SimpleUploadedFile("b.txt", b"one two\nfive")
    report = finished(upload(client, b"one two\nthree four", "a.txt", second=other_side, aligned="on")).result
    assert (report["layout"], report["mean_overlap"]) == ("aligned", 0.5)


def test_bad_input_names_its_cause(client):
    assert "which two columns" in upload(client, b"just one sentence here\n", "a.txt").text
    assert "come in twos" in upload(client, aligned="on").text
    assert "Use a code" in upload(client, language="English!").text
    assert not Errand.objects.exists()
    response = upload(client, PAIRS + b"One more.,And another.,perhaps\n")
    assert finished(response).state == "failed"
    assert "is not a label" in client.get(response.url).text
    assert "no pairs" in finished(client.post(START, {"study": make_campaign(language="de", preset="pilot").pk})).error
    assert client.get(f"{START}reports/?id=x").status_code == 404
    assert "Tick 1 to 6" in client.get(f"{START}reports/", follow=True).text


def test_a_researcher_cannot_fill_the_queue(client):
    assert [upload(client).status_code for _ in range(5)] == [302] * 5
    assert "5 reports under way" in upload(client).text


def test_a_researcher_reaches_only_their_own_reports_and_studies(client):
    campaign, errand = make_campaign(preset="pilot"), finished(upload(client))
    client.force_login(researcher("stranger"))
    assert "pairs.csv" not in client.get(START).text
    assert client.get(f"{START}reports/?id={errand.pk}").status_code == 404
    assert client.get(f"{START}reports/{errand.pk}/progress/").status_code == 404
    assert client.post(f"{START}reports/{errand.pk}/delete/").status_code == 404
    client.post(START, {"study": campaign.pk})
    assert list(Errand.objects.all()) == [errand]


def test_in_a_browser_a_report_arrives_is_compared_and_is_deleted(client, live_server, page):
    worked_campaign(2, people=2, language="de", name="<b>Ours</b>")
    finished(upload(client))
    share_session(client, page, live_server)
    page.goto(f"{live_server.url}/admin/campaigns/study/corpus/")
    assert_accessible(page)
    page.get_by_role("button", name="Describe this corpus").click()
    page.get_by_role("progressbar").wait_for()
    errands.run_next()
    page.get_by_role("heading", name="Figures").wait_for()
    with page.expect_navigation():
        page.get_by_role("link", name="All your reports").click()
    assert_accessible(page)
    for name in ("<b>Ours</b>", "pairs.csv"):
        page.get_by_label(f"Compare {name}").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Show side by side").click()
    assert page.locator("[aria-label=Figures] thead th").all_inner_texts() == ["Corpus", "<b>Ours</b>", "pairs.csv"]
    page.go_back()
    page.get_by_label("Delete pairs.csv").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_text("The report was deleted.").wait_for()
    assert [errand.arguments["name"] for errand in Errand.objects.all()] == ["<b>Ours</b>"]
