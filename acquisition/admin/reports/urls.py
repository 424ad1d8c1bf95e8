from acquisition.admin.pages import study_path
from acquisition.admin.reports import chains, dashboard, texts
from acquisition.models import Campaign

urlpatterns = [
    study_path("", dashboard.dashboard, "dashboard", only=Campaign),
    study_path("texts/", texts.texts, "texts", only=Campaign),
    study_path("chains/", chains.chains, "chains", only=Campaign),
    study_path("chains/<int:number>/", chains.chain, "chain", only=Campaign),
]
