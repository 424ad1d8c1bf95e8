from django.urls import path

from acquisition.admin.jobs import _pairs, outcome, setting_up
from acquisition.admin.pages import researcher_page, study_path
from acquisition.models import Job

urlpatterns = [
    path("new-job/", researcher_page(setting_up.new_job), name="new_job"),
    study_path("", outcome.overview, "job", only=Job),
    study_path("download/<str:name>", outcome.download, "job_download", only=Job),
    study_path("pairs/", _pairs.listing, "job_pairs", only=Job),
    study_path("pairs/<int:pk>/", _pairs.one, "job_pair", only=Job),
    study_path("setup/", setting_up.setup, "job_setup", only=Job),
]
