import pytest

from tests.support.campaigns import Person, add_sources, make_campaign, researcher

SOURCE = "The old stone bridge was built across the wide river in 1850 and still carries heavy traffic into town."
REWRITES = [
    SOURCE.replace("old", "ancient"),
    SOURCE.replace("old", "ancient").replace("town", "<script>Zürich</script>"),
]


@pytest.fixture
def admin(client, transactional_db):
    """A client signed in as the owner of the campaigns."""
    client.force_login(researcher())
    return client


@pytest.fixture
def retold(transactional_db):
    """A campaign whose first chain has been through both its rounds, and whose second waits."""
    campaign = make_campaign([SOURCE], preset="pilot", rounds=2, paraphrases_per_input=1)
    person = Person(campaign)
    for text in REWRITES:
        person.do(text=text)
        person.do(answer="yes")
        person.do(answer="yes")
    add_sources(campaign, [SOURCE.replace("bridge", "viaduct")])
    return campaign
