from acquisition.models.campaign import Campaign, Chain, Sentence
from acquisition.models.job import Job, JobPair
from acquisition.models.study import Action, ApiToken, Errand, Invitation, Member, Study, Upload

__all__ = [
    "Action",
    "ApiToken",
    "Campaign",
    "Chain",
    "Errand",
    "Invitation",
    "Job",
    "JobPair",
    "Member",
    "Sentence",
    "Study",
    "Upload",
]
