from importlib import import_module

import pytest
from django.apps import apps

from acquisition.campaigns import meaning_trial
from acquisition.models import Errand
from tests.support.campaigns import make_campaign


@pytest.mark.django_db
def test_a_failed_trial_that_named_no_language_still_counts_after_the_upgrade():
    campaign = make_campaign(launch=False, language="de")
    trial = {"pool_id": campaign.pk, "kind": "meaning", "state": "failed"}
    Errand.objects.create(**trial, arguments={}, error="No connection.")
    Errand.objects.create(**trial, arguments={"language": "es"}, error="Of another model.")
    import_module("acquisition.migrations.0020_meaning_trials_name_their_language").name_languages(apps, None)
    assert meaning_trial.failure(campaign) == "No connection."
