"""The tests that `make test` leaves to `make test-slow`.

Each line is the beginning of a test's name, from tests/ on, in which * stands for anything.
The longest tests are first, and run first, so that no core is idle at the end.
A test belongs here if it takes more than a few seconds, and cannot be made quicker.
"""

import re
from functools import cache

# These share one process, which loads torch, spaCy and other people's readers once.
WITH_LARGE_LIBRARIES = [
    "scoring/test_meaning.py",
    "scoring/test_event_proposals.py",
    "scoring/test_diversity.py::test_describe_tells",
    "acquisition/describing/test_train_profile_command.py",
    "acquisition/management/test_score_command.py::test_the_meaning_flag",
    "acquisition/management/test_score_command.py::test_a_model_that_cannot_load",
    "acquisition/jobs/test_alignment_jobs.py::test_the_parser",
    "acquisition/release/test_other_programs_read_a_release.py",
    "acquisition/campaigns/utterances/test_real_seeds.py",
]
SLOW = [
    *WITH_LARGE_LIBRARIES,
    "system/test_whole_campaigns.py",
    "promises/test_the_manuals_examples.py",
    "promises/test_stored_data_opens.py",
    "acquisition/admin/test_every_page_in_a_browser.py",
    "acquisition/api/test_api_schema.py::test_every_operation",
    "acquisition/management/test_serve.py::test_the_demo",
    "acquisition/backup/test_backup_under_load.py",
    "system/",
    "acquisition/setup/test_from_first_sign_in_to_download.py",
    "acquisition/management/test_serve.py::test_preparing_the_demo",
    "acquisition/management/test_serve.py::test_the_site_says",
    "acquisition/notifications/test_a_running_site_tells.py",
    "acquisition/simulation/test_simulated_campaigns.py",
    "benchmarks/test_load_on_retold.py",
    "benchmarks/test_load_driver.py::test_the_floor",
    "acquisition/release/test_random_histories.py::test_after_each_step",
    "acquisition/reading/test_bad_files_are_refused_clearly.py::test_an_input_past_a_limit",
    "hits/work/test_marketplace_machine.py",
    "acquisition/recruiting/test_budget.py::test_with_half",
    "acquisition/recruiting/test_the_brake.py::test_an_honest_class",
    "acquisition/recruiting/test_the_brake.py::test_unpaid_work",
    "acquisition/describing/test_describing_in_the_admin.py::test_in_a_browser",
    "acquisition/describing/test_describe_command.py::test_msrp",
    "acquisition/jobs/test_jobs_in_a_browser.py",
    "acquisition/setup/*::test_every_pair",
    "acquisition/recruiting/test_questions_in_a_browser.py",
    "acquisition/recruiting/test_questions.py::test_a_language_screen",
    "acquisition/steering/test_finishing_in_a_browser.py",
    "acquisition/setup/test_set_up_pages_in_a_browser.py",
    "acquisition/*/test_in_a_browser.py",
    "acquisition/notifications/test_the_pages_in_a_browser.py",
    "acquisition/steering/test_stepping_in_on_a_phone.py",
    "acquisition/steering/test_steering_pages.py::test_the_queue_is_worked",
    "acquisition/accounts/test_every_route_gives_only_what_is_theirs.py::test_the_least_right",
    "acquisition/simulation/test_rehearsals.py::test_a_rehearsal_is_scaled_up",
    "hits/test_alignment_editor.py",
    "hits/in_browser/test_every_page_on_a_phone.py",
    "acquisition/admin/reports/test_no_figure_misleads.py::test_an_arabic_campaign",
    "acquisition/jobs/test_collecting.py::test_steering_covers",
    "acquisition/recruiting/test_budget.py::test_the_same_holds",
    "acquisition/recruiting/test_the_brake.py::test_one_person*[*-20]",
    "acquisition/recruiting/prolific/test_autopilot.py::test_whatever_a_crowd_does",
    "acquisition/steering/test_excluding_and_regrading.py::test_stepping_in_at_random",
    "acquisition/release/test_publication_details.py::test_mlcroissant",
    "acquisition/admin/test_every_form_is_done_once.py::test_a_stale_page",
    "acquisition/recruiting/prolific/test_prolific.py::test_from_draft_to_bonus",
    "acquisition/config/test_errors_and_logs.py::test_the_real_server",
    "acquisition/accounts/test_every_route_gives_only_what_is_theirs.py::test_people_without",
    "acquisition/campaigns/test_long_chains_are_planned_in_part.py::test_a_part",
    "acquisition/campaigns/test_rounds.py::test_best_first_advances",
    "acquisition/setup/test_set_up_loses_nothing_in_silence.py::test_the_browser",
    "acquisition/admin/test_nothing_typed_is_lost.py::test_a_browser",
    "acquisition/admin/test_every_form_is_done_once.py::test_a_double_click",
    "acquisition/reading/test_the_preview_is_what_is_imported.py::test_import_and_continue",
    "acquisition/jobs/test_a_large_job_is_counted_off_the_request.py::test_the_first_count",
    "acquisition/background/test_the_errand_queue.py::test_a_model_that_does_not_load",
    "acquisition/machines/test_wrong_settings.py::test_settings_that_have_given",
    "acquisition/campaigns/test_rounds.py::test_a_model_that_cannot_load",
    "acquisition/campaigns/test_harvested_gold.py::test_a_judge_who_turns",
    "benchmarks/test_filling.py",
    "hits/in_browser/",
]
# Quick all the same, so that each area has its part in `make test`.
KEPT = [
    "system/test_races_over_http.py::test_one_submit*[sqlite]",
    "promises/test_stored_data_opens.py::*[db2cfcb-backup-sqlite-stop]",
    "acquisition/simulation/test_simulated_campaigns.py::test_a_mixed_crowd",
    "acquisition/simulation/test_simulated_campaigns.py::test_a_campaign_that_people",
    "acquisition/admin/reports/test_in_a_browser.py::test_the_dashboard",
    "hits/in_browser/test_drafts.py::test_text_survives",
]


@cache
def _pattern(line):
    return re.compile(re.escape(f"tests/{line}").replace(r"\*", ".*"))


def place(name, table):
    """The number of the table's first line that names this test, or None."""
    for number, line in enumerate(table):
        if _pattern(line).match(name):
            return number
    return None


def is_slow(name):
    return place(name, SLOW) is not None and place(name, KEPT) is None
