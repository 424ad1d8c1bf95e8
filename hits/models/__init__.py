from hits.models.autopilot import Autopilot
from hits.models.charge import Charge
from hits.models.event import Event
from hits.models.hit import Assignment, Change, Exposure, Hit
from hits.models.payout import Bill, Payee, Payment, Payout
from hits.models.pool import Pool, Wording
from hits.models.questionnaire import Questionnaire
from hits.models.recruiting import Invitation, Recruiter, Sitting
from hits.models.report import Report
from hits.models.restore import Restore
from hits.models.worker import Worker

__all__ = [
    "Assignment",
    "Autopilot",
    "Bill",
    "Change",
    "Charge",
    "Event",
    "Exposure",
    "Hit",
    "Invitation",
    "Payee",
    "Payment",
    "Payout",
    "Pool",
    "Questionnaire",
    "Recruiter",
    "Report",
    "Restore",
    "Sitting",
    "Wording",
    "Worker",
]
