from acquisition.accounts.access import EDITOR
from acquisition.admin.pages import study_path
from acquisition.admin.recruiting import ending, pay, prolific, questions, record, start, ways_in

# Platform ids, and personal links, are for editors and owners.
urlpatterns = [
    study_path("recruiting/", ways_in.recruiting_tab, "recruiting"),
    study_path("recruiting/invitations/", ways_in.invitations, "invitations", read=EDITOR),
    study_path("recruiting/invitations.csv", ways_in.invitations_file, "invitations_file", read=EDITOR),
    study_path("recruiting/platform/<slug:platform>/", ways_in.recruiter, "recruiter", read=EDITOR),
    study_path("recruiting/prolific/", prolific.overview, "prolific", read=EDITOR),
    study_path("recruiting/prolific/start/", start.four_fields, "prolific_start", read=EDITOR),
    study_path("recruiting/prolific/launch/", start.launch, "prolific_launch", read=EDITOR),
    study_path("recruiting/prolific/publish/", prolific.publish, "prolific_publish", read=EDITOR),
    study_path("recruiting/prolific/submissions/", prolific.submissions, "prolific_submissions", read=EDITOR),
    study_path("recruiting/prolific/autopilot/", prolific.autopilot_page, "prolific_autopilot", read=EDITOR),
    study_path("recruiting/questions/", questions.overview, "questions", read=EDITOR),
    study_path("recruiting/questions/<slug:name>/", questions.edit, "question", read=EDITOR),
    study_path("recruiting/new-question/", questions.edit, "new_question", read=EDITOR),
    study_path("workers.jsonl", questions.file, "workers_file", read=EDITOR),
    study_path("ending/", ending.page, "ending", read=EDITOR),
    study_path("pay/", pay.pay_tab, "pay"),
    study_path("pay/<int:number>/", pay.payout, "payout", read=EDITOR),
    study_path("pay/<int:number>.csv", pay.payout_file, "payout_file", read=EDITOR),
    study_path("workers/<slug:pseudonym>/record/", record.record, "worker_record", read=EDITOR),
    study_path("workers/<slug:pseudonym>/erase/", record.erase, "worker_erase", read=EDITOR),
]
