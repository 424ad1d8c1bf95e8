from datetime import timedelta

import pytest
from django.db.models import F

from acquisition.steering import conduct
from hits.work import answering
from tests.acquisition.steering.scenes import answer, fresh, join
from tests.support.campaigns import NO_GOLD, make_campaign, sentence
from tests.support.jobs import make_job

SOURCE = sentence(0)
EDITED = SOURCE.replace("old", "aged")
NEW = "Lorries have rumbled over this masonry crossing ever since its completion, one hundred and seventy years ago."


@pytest.mark.parametrize(
    ("wrote", "seconds", "signals", "expected"),
    [
        (EDITED, 4, {"typed": 4, "pasted": 0, "pasted_input": len(SOURCE)}, []),
        (NEW, 60, {"typed": len(NEW), "pasted": 8}, []),
        (NEW, 60, {}, []),
        (NEW, 60, {"pasted": len(NEW), "tab_switches": 2}, ["pasted", "left_tab"]),
        (NEW, 4, {}, ["fast"]),
    ],
)
def test_pasting_the_input_is_normal_and_pasting_other_text_is_a_sign(wrote, seconds, signals, expected):
    assert conduct.signs(SOURCE, wrote, seconds, signals) == expected


@pytest.mark.django_db
def test_a_text_repeated_across_workers_is_shown_and_excludes_nobody():
    campaign = make_campaign(1, paraphrases_per_input=3, **NO_GOLD)
    workers = [join(campaign) for _ in range(3)]
    for worker, text in zip(workers, [NEW, NEW.upper(), EDITED], strict=True):
        answer(worker, text, {"pasted": 500} if text == NEW else None)
    campaign.assignments.update(leased_at=F("leased_at") - timedelta(seconds=60))
    found = conduct.read(campaign, workers)
    assert [row.signs for row in found] == [{"pasted": 1, "repeated": 1}, {"repeated": 1}, {}]
    assert found[0].written[0].also_by == [workers[1].pseudonym]
    assert 60 <= found[0].seconds["paraphrase"] < 90
    assert all(fresh(worker).counts for worker in workers)


@pytest.mark.django_db
def test_texts_written_for_a_job_are_compared_too():
    job = make_job(0, collect=3)
    workers = [join(job) for _ in range(3)]
    for worker, text in zip(workers, [NEW, NEW, EDITED], strict=True):
        answering.submit(answering.ask(worker), {"first": SOURCE, "text": text, "score": 8})
    assert [row.signs.get("repeated") for row in conduct.read(job, workers)] == [1, 1, None]
