"""Each route, command, flag, name and file that the manual shows exists, and each link leads somewhere."""

import inspect
import pkgutil
import re
from functools import cache
from importlib import import_module
from urllib.parse import unquote, urlsplit

import pytest
from django.core.management import get_commands, load_command_class

from tests.promises import manual
from tests.promises.manual import ROOT
from tests.support import routes

METHODS = "GET|POST|PUT|PATCH|DELETE"
ROUTE = re.compile(rf"(?:({METHODS}) +)?([\w/.-]+)(?:\?\S*)?")
BASES = ["/", "/api/v1/", "/api/v1/campaigns/", "/api/v1/campaigns/*/", "/api/v1/jobs/*/"]
SOURCE = ["acquisition", "hits", "scoring", "templates"]
each_page = pytest.mark.parametrize("page", manual.PAGES, ids=manual.name_of)
each_user_page = pytest.mark.parametrize("page", manual.USER_PAGES, ids=manual.name_of)


@cache
def texts(*places):
    found = (path for place in places for path in [ROOT / place, *(ROOT / place).rglob("*")])
    kinds = {".py", ".html", ".js", ".toml", ".yml", ".service"}
    return {path: path.read_text() for path in found if path.suffix in kinds}


@cache
def real_routes():
    return {(method.upper(), re.sub(r"{\w+}", "*", path)) for path, method in routes.walk() if "/admin/" not in path}


def shown_routes(passage):
    """(method, the paths that it may mean). A cell leaves out what repeats, as in `GET`, `POST team/`; `DELETE`."""
    methods, last, listed = [], None, False
    for before, token, after in zip([None, *passage], passage, [*passage[1:], None], strict=False):
        if token.type != "code_inline" or not (found := ROUTE.fullmatch(token.content)):
            continue
        if re.fullmatch(METHODS, token.content):
            if after and after.content == ", ":
                methods = [*(methods if last is None else []), token.content]
                last = None
            elif last:
                yield token.content, last
            else:
                methods = []  # said of no route, as in "a `PATCH` of `prices`"
            listed = False
            continue
        method, path = found[1], re.sub(r"\b[A-Z]{2,}\b", "*", found[2])
        listed = not method and listed and before.content == ", " and bool(re.search(r"/$|\.\w+$", path))
        if method:
            methods, last = [*(methods if last is None else []), method], [base + path.lstrip("/") for base in BASES]
        elif listed:
            siblings = [re.sub(r"[^/]+/?$", "", earlier) + path for earlier in last]
            last = siblings if "/" not in path.rstrip("/") else [base + path for base in BASES]
        else:
            if re.fullmatch(r".*\*/[\w-]+/|/api/v1/[\w-]+/|[\w-]+/\*/", path):  # with no method, and not a base
                yield "ANY", [base + path.lstrip("/") for base in BASES]
            continue
        listed = True
        yield from ((method, last) for method in methods)


@each_user_page
def test_routes_exist(page):
    # FILE stands for any download.
    real = real_routes() | {("GET", "/api/v1/campaigns/*/*")} | {("ANY", path) for _, path in real_routes()}
    shown = [route for passage in manual.passages(page) for route in shown_routes(passage)]
    assert not [(method, paths[0]) for method, paths in shown if not any((method, path) in real for path in paths)]


@cache
def flags_of(command):
    parser = load_command_class(get_commands()[command], command).create_parser("retold", command)
    return set(parser._option_string_actions)


@each_user_page
def test_commands_and_flags_exist(page):
    """Also in the blocks that are not run."""
    ours = [command for command, app in get_commands().items() if app == "acquisition"]
    blocks = [token.content for token in manual.tokens(page) if token.type == "fence"]
    for line in [*manual.code_spans(page), *"".join(blocks).splitlines()]:
        typed = re.search(r"(?:^|\$\(|=\S+ |web )retold ([a-z_]+)([^#|)]*)", line)
        if typed:
            assert typed[1] in get_commands(), line
            assert set(re.findall(r"(?<!\S)--?[a-z][\w-]*", typed[2])) <= flags_of(typed[1]), line
        elif flag := re.match(r"--[a-z][\w-]*", line):
            assert any(flag[0] in flags_of(command) for command in ours), line


@each_user_page
def test_python_names_exist(page):
    """`scoring.f(a, b=1)` must take those parameters. A bare `g(a)` is in the module that the page named last."""
    module = None
    for span in manual.code_spans(page):
        if found := re.fullmatch(r"((?:acquisition|hits|scoring)(?:\.\w+)*)\.(\w+)(?:\((.*)\))?", span):
            module, name, parameters = found.groups()
        elif module and (found := re.fullmatch(r"(\w+)\((.*)\)", span)):
            name, parameters = found.groups()
        else:
            continue
        thing = pkgutil.resolve_name(f"{module}.{name}")
        if parameters is not None:
            given = re.findall(r"(\w+)(=[^,]+)?", parameters)
            keywords = {name: value for name, value in given if value}
            inspect.signature(thing).bind(*(name for name, value in given if not value), **keywords)


@each_user_page
def test_the_names_under_from_python_are_in_the_modules_that_it_imports(page):
    section = page.read_text().partition("# From Python\n")[2].partition("\n#")[0]
    modules = [import_module(name) for name in re.findall(r"^from (\S+) import", section, re.M)]
    names = re.findall(r"`(\w+)`", section)
    assert not [name for name in names if not any(hasattr(module, name) for module in modules)]


@each_user_page
def test_our_environment_variables_are_read(page):
    code = "".join(texts(*SOURCE, "docker-compose.yml").values())
    assert not [name for name in re.findall(r"\bRETOLD_\w+", page.read_text()) if not re.search(rf"\b{name}\b", code)]


@each_page
def test_the_files_of_the_repository_exist(page):
    folders = "acquisition|hits|scoring|templates|tests|benchmarks|deploy|docs"
    paths = [span for span in manual.code_spans(page) if re.fullmatch(rf"({folders})/[a-z0-9_./-]*", span)]
    assert not [path for path in paths if not (ROOT / path).exists()]
    for module in re.findall(r"python -m ((?:benchmarks|tests)[\w.]*)", page.read_text()):
        path = ROOT / module.replace(".", "/")
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in manual.headings(page)}


@each_page
def test_links_resolve(page):
    for token in (token for passage in manual.passages(page) for token in passage):
        link = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "")
        if not link.scheme:
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page for page in manual.PAGES[1:] if f"]({manual.name_of(page)})" not in readme]


def test_the_pages_and_headings_that_the_code_names_exist():
    """As docs/PAGE#anchor, or as "Heading" in docs/PAGE."""
    mention = re.compile(r'(?:(?:"([^"\n]+)"|[Ss]ee ([A-Z][\w ]+)) in )?`?(docs/[\w/-]+\.md)(?:#([\w-]+))?')
    code = texts(*SOURCE, "benchmarks", "tests", "deploy", "pyproject.toml", "docker-compose.yml")
    mentions = [(path, found) for path, text in code.items() for found in mention.finditer(text)]
    assert mentions
    for path, found in mentions:
        quoted, plain, name, anchor = found.groups()
        assert (ROOT / name).exists(), (path, found[0])
        assert (quoted or plain) in [None, *manual.headings(ROOT / name)], (path, found[0])
        assert anchor in {None, *anchors(ROOT / name)}, (path, found[0])
    titles = {title for page in manual.USER_PAGES for title in manual.headings(page)}
    assert set(re.findall(r"“([^”]+)” in the manual", "".join(texts(*SOURCE).values()))) <= titles
