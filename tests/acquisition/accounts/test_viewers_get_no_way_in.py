import re

from hits.models import Invitation, Recruiter
from tests.acquisition.accounts.test_every_route_gives_only_what_is_theirs import visitors  # noqa: F401
from tests.support import routes
from tests.support.campaigns import api_client, make_campaign
from tests.support.researchers import signed_in


def test_no_page_or_route_shows_a_viewer_a_link_that_lets_workers_in(visitors):  # noqa: F811
    known = visitors.known
    keys = [row.key for row in (*known.studies.values(), *Recruiter.objects.all(), *Invitation.objects.all())]
    reads = [
        known.address(path) for path, method in routes.walk() if method == "get" and re.search("campaigns|jobs", path)
    ]
    shown = {address: visitors.clients["viewer"].get(address).getvalue() for address in reads}
    assert [address for address, content in shown.items() if any(key.encode() in content for key in keys)] == []
    for address in ("/admin/campaigns/study/recruiting/", "/api/v1/campaigns/", "/api/v1/campaigns/study/"):
        assert keys[0] in visitors.clients["editor"].get(address).text


def test_a_colleague_joins_as_a_viewer_unless_more_is_chosen(db):
    make_campaign(preset="pilot")
    page = signed_in().get("/admin/campaigns/study/team/").text
    assert re.findall(r'<select name="role">\s*<option>(\w+)', page) == ["viewer", "viewer"]
    assert api_client().post("/api/v1/campaigns/study/team-invitations/").json()["role"] == "viewer"
