"""Routes that change a study while it runs."""

from acquisition.api.routing import routes
from acquisition.api.steering import effects
from acquisition.api.steering.chains import ChainSteering
from acquisition.api.steering.crowd import CampaignCrowd, JobCrowd

urlpatterns = routes(ChainSteering, CampaignCrowd, JobCrowd, effects.CampaignEffects, effects.JobEffects)
