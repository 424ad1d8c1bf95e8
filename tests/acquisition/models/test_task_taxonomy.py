from collections import Counter

import scoring
from acquisition.models.taxonomy import CHOICES, TASKS


def test_plain_paraphrase_comes_first_and_uses_the_starter_gold():
    first = next(iter(TASKS.values()))
    assert (first.key, first.relation, first.starter_equivalence) == ("paraphrase", "same", True)


def test_both_branches_of_the_taxonomy_are_offered():
    assert Counter(task.relation for task in TASKS.values()) == {"same": 15, "similar": 12}
    assert [key for _, group in CHOICES for key, _ in group] == list(TASKS)


def test_strict_gold_never_grades_a_question_about_similar_meaning():
    assert not [task for task in TASKS.values() if task.relation == "similar" and task.starter_equivalence]


def test_every_example_changes_the_wording():
    for task in TASKS.values():
        assert scoring.divergence(*task.example).pinc > 0.3, task.key
