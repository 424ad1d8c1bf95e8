from django.urls import path

from acquisition.admin.jobs import pairs, results, setup
from acquisition.admin.pages import researcher_page, study_path
from acquisition.models import Job

urlpatterns = [
    path("new-job/", researcher_page(setup.new_job), name="new_job"),
    study_path("", results.overview, "job", only=Job),
    study_path("download/<str:name>", results.download, "job_download", only=Job),
    study_path("pairs/", pairs.listing, "job_pairs", only=Job),
    study_path("pairs/<int:pk>/", pairs.one, "job_pair", only=Job),
    study_path("setup/", setup.setup, "job_setup", only=Job),
]
