from functools import partial

from django.urls import path

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.setup import editing, imports, launch, new_campaign, previews, team
from acquisition.models import Campaign

step = partial(pages.study_path, only=Campaign)

urlpatterns = [
    path("new-campaign/", new_campaign.new_campaign, name="new_campaign"),
    path("new-campaign/from-file/", new_campaign.load, name="load_campaign"),
    step("setup/", launch.start, "setup"),
    step("setup/sources/", imports.listing, "setup_sources"),
    step("setup/sources/remove/", imports.remove, "setup_remove"),
    step("setup/sources/<int:number>/", imports.preview, "setup_import", read=access.EDITOR),
    step("setup/instructions/", editing.texts, "setup_texts"),
    step("setup/preview/<slug:page>/", previews.preview, "setup_preview", write=access.VIEWER),
    step("setup/gold-and-pay/", editing.pay, "setup_pay"),
    step("setup/gold/", editing.add_gold, "setup_gold"),
    step("setup/gold/off/", editing.turn_gold_off, "setup_gold_off"),
    step("setup/launch/", launch.check, "setup_launch"),
    step("setup/rehearse/", launch.rehearse, "setup_rehearse"),
    step("setup/rehearsals/<int:number>/cancel/", launch.cancel_rehearsal, "setup_cancel_rehearsal"),
    step("setup/settings/", editing.settings, "setup_settings"),
    step("setup/clone/", new_campaign.clone, "setup_clone"),
    step("setup/campaign.json", new_campaign.save, "setup_save"),
    pages.study_path("team/", team.team, "team", write=access.OWNER),
    path("join/<slug:secret>/", team.invitation, name="team_invitation"),
]
