"""Time every admin page on a large campaign, on a real site with PostgreSQL. Exits 1 if one is slow or fails.

    python -m benchmarks.admin_pages [--sources 100000]

The pages come from the URL conf. One whose address needs an id is found by a link from another page, and those that
nothing links to are listed. A page's figure is the slowest of three requests; a download's is its first byte.
"""

import argparse
import html
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import django
import requests
from django.urls import NoReverseMatch, Resolver404, URLPattern, URLResolver, get_resolver, resolve, reverse

from tests.support.servers import Postgres, Site, wait_until

TARGET_SECONDS = 1
REQUESTS = 3
SLUGS = {"campaigns": "large", "jobs": "rating"}
# The searches that find nothing, and so read the most.
SEARCHES = ("q=unheard-of", "q=ünheard-of", "having=flagged", "state=ended")


class Timing(NamedTuple):
    path: str
    status: int
    seconds: float

    @property
    def passed(self) -> bool:
        return self.status < 500 and self.seconds <= TARGET_SECONDS


def _names(patterns: list[URLPattern | URLResolver], prefix: str = "") -> Iterator[str]:
    """The names of the admin's URLs. Those with a namespace are Django's own."""
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from () if pattern.namespace else _names(pattern.url_patterns, route)
        elif route.startswith("admin/") and pattern.name:
            yield pattern.name


def _addresses(name: str) -> Iterator[str]:
    for arguments in ([], *SLUGS.items()):
        with suppress(NoReverseMatch):
            yield reverse(name, args=arguments)


def _time(session: requests.Session, base: str, path: str) -> tuple[Timing, str]:
    slowest, text, status = 0.0, "", 0
    for _ in range(REQUESTS):
        start = time.perf_counter()
        with session.get(base + path, stream=True, allow_redirects=False, timeout=120) as response:
            status = response.status_code
            if response.headers.get("Content-Type", "").startswith("text/html"):
                text = response.text
            else:
                next(response.iter_content(1), None)
        slowest = max(slowest, time.perf_counter() - start)
    return Timing(path, status, slowest), text


def measure(session: requests.Session, base: str) -> tuple[list[Timing], list[str]]:
    """The timings, and the names of the pages that were not reached."""
    names = set(_names(get_resolver().url_patterns))
    waiting = sorted({path for name in names for path in _addresses(name)})
    unreached = names - {resolve(path).view_name for path in waiting}
    waiting += [f"{reverse('chains', args=['campaigns', SLUGS['campaigns']])}?{query}" for query in SEARCHES]
    timings = []
    while waiting:
        timing, text = _time(session, base, waiting.pop(0))
        timings.append(timing)
        for link in re.findall(r'(?:href|src)="([^"#]+)', text):
            address = urlsplit(urljoin(timing.path, html.unescape(link)))
            with suppress(Resolver404):
                if not address.scheme and not address.netloc and resolve(address.path).view_name in unreached:
                    unreached.remove(resolve(address.path).view_name)
                    waiting.append(address.geturl())
    return timings, sorted(unreached)


def _prepare(site: Site, sources: int) -> requests.Session:
    """Fill the site's database from this process, and sign in."""
    os.environ.update(site.env, DJANGO_SETTINGS_MODULE="acquisition.config.settings")
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from acquisition.models import Job
    from benchmarks.filling import fill

    start = time.perf_counter()
    campaign = fill(SLUGS["campaigns"], sources, unstarted=100)
    counts = (campaign.chains.count(), campaign.sentences.count(), campaign.assignments.count())
    print("{:,} sources, {:,} paraphrases and {:,} answers".format(*counts), f"in {time.perf_counter() - start:.0f} s")

    api, job = site.api(), SLUGS["jobs"]
    size = min(sources, Job(kind="rating").most_pairs)
    pairs = "source,paraphrase\n" + "".join(f"Bridge {n} is old.,Bridge {n} is not new.\n" for n in range(size))
    api.post("jobs/", json={"name": job, "slug": job, "kind": "rating", "raters": 3}).raise_for_status()
    api.post(f"jobs/{job}/pairs/", files={"file": ("pairs.csv", pairs)}).raise_for_status()
    api.post(f"jobs/{job}/launch/").raise_for_status()

    client, session = Client(), requests.Session()
    client.force_login(User.objects.get(username="researcher"))
    session.trust_env = False
    session.cookies.update({name: cookie.value for name, cookie in client.cookies.items()})
    return session


def _await_figures(session: requests.Session, base: str) -> Timing:
    """A large campaign's dashboard first only says that it is counting. The full page is the one to time."""
    path, start = reverse("dashboard", args=["campaigns", SLUGS["campaigns"]]), time.perf_counter()
    first, _ = _time(session, base, path)
    wait_until(lambda: "data-figure" in session.get(base + path, timeout=120).text, 300, "the figures")
    print(f"The dashboard had its first figures after {time.perf_counter() - start:.1f} s")
    return first._replace(path=f"{path} (first visit)")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sources", type=int, default=100_000)
    sources = parser.parse_args().sources
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as postgres,
        Site(Path(folder), postgres.create_database()) as site,
    ):
        session = _prepare(site, sources)
        first = _await_figures(session, site.url)
        timings, unreached = measure(session, site.url)
        timings = sorted([first, *timings], key=lambda timing: timing.seconds)
        for timing in timings:
            print(f"{timing.seconds:6.2f} s  {timing.status}  {timing.path}{'' if timing.passed else '  MISSED'}")
        print("Not reached by any link:", ", ".join(unreached) or "none")
        if any(timing.status >= 500 for timing in timings):
            print(site.log()[-5000:])
    return 0 if all(timing.passed for timing in timings) else 1


if __name__ == "__main__":
    sys.exit(main())
