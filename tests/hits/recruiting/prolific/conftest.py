import pytest

from hits.recruiting.prolific.client import Draft, Prolific


@pytest.fixture
def prolific(prolific_server):
    return Prolific(prolific_server.token, prolific_server.api_url, backoff=(0, 0, 0))


@pytest.fixture
def draft(prolific_server):
    return Draft(
        name="Rewrite sentences",
        description="Say it in other words.",
        url=f"{prolific_server.url}/work/",
        places=50,
        minutes=10,
        reward_cents=200,
        completion_code="DONE",
        no_consent_code="NOPE",
    )


@pytest.fixture
def study_id(prolific, draft):
    return prolific.publish(prolific.create_draft(draft).id).id
