from acquisition.admin.dashboard import chains, overview
from acquisition.admin.pages import study_path
from acquisition.models import Campaign

urlpatterns = [
    study_path("", overview.dashboard, "dashboard", only=Campaign),
    study_path("chains/", chains.chains, "chains", only=Campaign),
    study_path("chains/<int:number>/", chains.chain, "chain", only=Campaign),
]
