from acquisition.models.accounts import SignInAttempt
from acquisition.models.campaign import CHECK, GRAMMAR, MEANING, WRITE, Campaign, Chain, Sentence, SourceImport
from acquisition.models.corrections import Correction
from acquisition.models.job import COLLECT, Job, JobPair
from acquisition.models.machines import MACHINE, Output, System
from acquisition.models.notifications import Delivery, MailOptOut, Webhook
from acquisition.models.publication import Publication
from acquisition.models.receipt import Receipt
from acquisition.models.study import Action, ApiToken, Errand, Member, Snapshot, Study, TeamInvitation, Upload

__all__ = [
    "COLLECT",
    "CHECK",
    "GRAMMAR",
    "MACHINE",
    "MEANING",
    "WRITE",
    "Action",
    "ApiToken",
    "Campaign",
    "Chain",
    "Correction",
    "Delivery",
    "Errand",
    "Job",
    "JobPair",
    "MailOptOut",
    "Member",
    "Output",
    "Publication",
    "Receipt",
    "Sentence",
    "SignInAttempt",
    "Snapshot",
    "SourceImport",
    "Study",
    "System",
    "TeamInvitation",
    "Upload",
    "Webhook",
]
