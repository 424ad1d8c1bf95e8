from functools import partial

from django.urls import path

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.setup import creating, editing, importing, launching, previewing, team
from acquisition.models import Campaign

step = partial(pages.study_path, only=Campaign)

urlpatterns = [
    path("new-campaign/", creating.new_campaign, name="new_campaign"),
    path("new-campaign/from-file/", creating.load, name="load_campaign"),
    step("setup/", launching.start, "setup"),
    step("setup/sources/", importing.listing, "setup_sources"),
    step("setup/sources/remove/", importing.remove, "setup_remove"),
    step("setup/sources/<int:number>/", importing.preview, "setup_import", read=access.EDITOR),
    step("setup/instructions/", editing.texts, "setup_texts"),
    step("setup/preview/<slug:page>/", previewing.preview, "setup_preview", write=access.VIEWER),
    step("setup/gold-and-pay/", editing.pay, "setup_pay"),
    step("setup/gold/", editing.add_gold, "setup_gold"),
    step("setup/gold/off/", editing.turn_gold_off, "setup_gold_off"),
    step("setup/launch/", launching.check, "setup_launch"),
    step("setup/rehearse/", launching.rehearse, "setup_rehearse"),
    step("setup/rehearsals/<int:number>/cancel/", launching.cancel_rehearsal, "setup_cancel_rehearsal"),
    step("setup/settings/", editing.settings, "setup_settings"),
    step("setup/clone/", creating.clone, "setup_clone"),
    step("setup/campaign.json", creating.save, "setup_save"),
    pages.study_path("team/", team.team, "team", write=access.OWNER),
    path("join/<slug:secret>/", team.invitation, name="team_invitation"),
]
