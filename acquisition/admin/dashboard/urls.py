from acquisition.admin.dashboard import overview
from acquisition.admin.pages import study_path
from acquisition.models import Campaign

urlpatterns = [study_path("", overview.dashboard, "dashboard", only=Campaign)]
