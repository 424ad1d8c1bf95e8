from django.urls import path

from acquisition.admin.pages import researcher_page, study_path
from acquisition.admin.release import corpus, describe
from acquisition.models import Campaign

urlpatterns = [
    study_path("corpus/", corpus.corpus, "corpus", only=Campaign),
    study_path("corpus/<str:name>", corpus.file, "corpus_file", only=Campaign),
    path("describe/", researcher_page(describe.start), name="describe"),
    path("describe/reports/", researcher_page(describe.reports), name="descriptions"),
    path("describe/reports/<int:pk>/progress/", researcher_page(describe.progress), name="description_progress"),
    path("describe/reports/<int:pk>/delete/", researcher_page(describe.delete), name="delete_description"),
]
