from acquisition.models import _machines, _receipt, _telling  # noqa: F401
from acquisition.models.accounts import SignInAttempt
from acquisition.models.campaign import Campaign, Chain, Sentence, SourceImport
from acquisition.models.job import Job, JobPair
from acquisition.models.publication import Publication
from acquisition.models.study import Action, ApiToken, Errand, Member, Snapshot, Study, TeamInvitation, Upload

__all__ = [
    "Action",
    "ApiToken",
    "Campaign",
    "Chain",
    "Errand",
    "Job",
    "JobPair",
    "Member",
    "Publication",
    "Sentence",
    "SignInAttempt",
    "Snapshot",
    "SourceImport",
    "Study",
    "TeamInvitation",
    "Upload",
]
