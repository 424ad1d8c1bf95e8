from acquisition.accounts.access import EDITOR
from acquisition.admin.pages import study_path
from acquisition.admin.steering import chains, finishing, gold, log, review, workers
from acquisition.models import Campaign

urlpatterns = [
    study_path("review/", review.review, "review", only=Campaign),
    study_path("review/<int:pk>/", review.answer, "review_answer", only=Campaign),
    study_path("paraphrases/<int:pk>/ruling/", chains.overrule, "overrule", only=Campaign),
    study_path("paraphrases/<int:pk>/gold/", chains.make_gold, "make_gold", only=Campaign, read=EDITOR),
    study_path("chains/<int:pk>/end/", chains.end_chain, "end_chain", only=Campaign),
    study_path("add-round/", chains.add_round, "add_round", only=Campaign, read=EDITOR),
    study_path("top-up/", finishing.top_up, "top_up", only=Campaign),
    study_path("top-up/stop/", finishing.stop_top_up, "stop_top_up", only=Campaign),
    study_path("paraphrases/", finishing.find, "find_text", only=Campaign),
    study_path("paraphrases/<int:pk>/correction/", finishing.correct, "correct", only=Campaign, read=EDITOR),
    study_path("stalls/", chains.stalls_page, "stalls", only=Campaign),
    study_path("stalls/<int:pk>/decide/", chains.decide, "decide_task", only=Campaign),
    study_path("workers/", workers.workers, "workers"),
    study_path("workers/<slug:pseudonym>/", workers.worker, "worker"),
    study_path("gold/", gold.gold_units, "gold"),
    study_path("gold/<int:pk>/retire/", gold.retire, "retire_gold", read=EDITOR),
    study_path("log/", log.log, "log"),
]
