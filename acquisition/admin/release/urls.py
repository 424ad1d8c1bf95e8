from acquisition.admin.pages import study_path
from acquisition.admin.release import corpus
from acquisition.models import Campaign

urlpatterns = [
    study_path("corpus/", corpus.corpus, "corpus", only=Campaign),
    study_path("corpus/<str:name>", corpus.file, "corpus_file", only=Campaign),
]
