from tests.acquisition.notifications.receivers import Inbox
from tests.support.driving import launch_pilot
from tests.support.processes import wait_until
from tests.support.servers import Site

GIVE_ADDRESS = "from django.contrib.auth.models import User; User.objects.update(email='me@example.org')"


def test_serve_reads_the_environment_and_tells_of_an_event_from_before_it_was_killed(hook, tmp_path):
    with Inbox() as inbox:
        env = {"EMAIL_URL": inbox.url, "RETOLD_OUTBOUND_ALLOW": f"127.0.0.1:{hook.port}"}
        with Site(tmp_path, env=env) as site:
            api = site.api()
            launch_pilot(api)
            assert site.command("shell", "-c", GIVE_ADDRESS).returncode == 0
            secret = api.post("campaigns/pilot/webhooks/", json={"url": f"{hook.url}/key-in-path"}).json()["secret"]
            api.post("campaigns/pilot/pause/")
            site.kill_web()
            site.start_web()
            wait_until(lambda: hook.calls and inbox.messages, timeout=180, what="both messages")
            assert "key-in-path" not in site.log()
    assert hook.types[0] == "study.paused" and hook.calls[0].is_signed_with(secret)
    assert inbox.messages[0]["Subject"].startswith("[Retold] Paused")
