"""Stepping in, over REST."""

from acquisition.api.routing import routes
from acquisition.api.steering import _effects
from acquisition.api.steering.chains import ChainSteering
from acquisition.api.steering.crowd import CampaignCrowd, JobCrowd

urlpatterns = routes(ChainSteering, CampaignCrowd, JobCrowd, _effects.CampaignEffects, _effects.JobEffects)
