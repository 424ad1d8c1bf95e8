from acquisition.models.campaign import Campaign, Chain, Sentence
from acquisition.models.study import Action, ApiToken, Errand, Member, Study

__all__ = ["Action", "ApiToken", "Campaign", "Chain", "Errand", "Member", "Sentence", "Study"]
