"""Every REST route. They end in a slash, and files such as `corpus.csv` do not."""

from typing import Any

from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from acquisition.api import (
    campaigns,
    jobs,
    machines,
    notifications,
    prolific,
    recruiting,
    release,
    reports,
    restores,
    setup,
    teams,
)
from acquisition.api.base import StudyRoutes
from acquisition.api.steering import chains, crowd, effects, finishing, reported
from acquisition.studies import lifecycle


class _Router(SimpleRouter):
    def add(self, *view_sets: type[StudyRoutes]) -> None:
        """One that names no model serves campaigns and jobs alike."""
        for view_set in view_sets:
            for model in [view_set.model] if hasattr(view_set, "model") else lifecycle.METHODS:
                bound = type(view_set.__name__, (view_set,), {"model": model})
                self.register(model.PLURAL, bound, basename=f"api-{model.PLURAL}-{view_set.__name__}")

    def _get_dynamic_route(self, route: Any, action: Any) -> Any:
        found = super()._get_dynamic_route(route, action)
        last = action.url_path.rsplit("/", 1)[-1]
        if "." in last and "(" not in last:
            return found._replace(url=found.url.replace("{trailing_slash}", "").replace(last, last.replace(".", r"\.")))
        return found


router = _Router()
router.add(campaigns.CampaignViewSet, campaigns.CampaignFiles, setup.CampaignSetup, teams.TeamRoutes)
router.add(reports.ReportRoutes, chains.ChainSteering, crowd.CrowdRoutes, effects.EffectRoutes)
router.add(finishing.FinishingRoutes)
router.add(recruiting.RecruitingRoutes, prolific.ProlificRoutes, release.CampaignRelease, jobs.JobViewSet)
router.add(notifications.NotificationRoutes, machines.CampaignMachines, restores.RestoreRoutes)
router.add(reported.ReportedRoutes)

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    path("campaign-files/", setup.LoadCampaign.as_view()),
    *router.urls,
]
