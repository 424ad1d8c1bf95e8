"""Alignments for tests: built as data, or made in the editor by mouse or by keyboard."""

import re

from playwright.sync_api import expect

A = "Mia did not feed the cat 🐈 today."
B = "The 👩‍👩‍👧 cafe\u0301 cat was starved by Mia."


def ranges(text, phrase):
    """Code point ranges of a phrase whose gaps are written " … "."""
    found = []
    for piece in phrase.split(" … "):
        start = text.index(piece, found[-1][1] if found else 0)
        found.append([start, start + len(piece)])
    return found


def build(a=A, b=B, verdict="sure", events=(), links=()):
    """An alignment. An event is (id, side, phrase, {element id: (role, phrase)})."""
    texts = {"a": a, "b": b}
    spans = [{"id": s, "level": "sentence", "side": s, "ranges": [[0, len(texts[s])]]} for s in "ab"]
    for event, side, phrase, elements in events:
        spans.append({"id": event, "level": "event", "side": side, "ranges": ranges(texts[side], phrase)})
        for key, (role, words) in elements.items():
            where = {"side": side, "ranges": ranges(texts[side], words)}
            spans.append({"id": key, "level": "element", **where, "role": role, "event": event})
    links = [*([("a", "b", verdict)] if verdict != "none" else []), *links]
    return {"spans": spans, "links": [{"source": s, "target": t, "label": label} for s, t, label in links]}


def readable(alignment, a=A, b=B):
    """The links as a set of (level, label, source's words, target's words), sliced by Python."""
    spans = {span["id"]: span for span in alignment["spans"]}

    def words(key):
        text = a if spans[key]["side"] == "a" else b
        return " … ".join(text[start:end] for start, end in spans[key]["ranges"])

    return {
        (spans[link["source"]]["level"], link["label"], words(link["source"]), words(link["target"]))
        for link in alignment["links"]
    }


class Mouse:
    """Works the editor on `page`. Spans are named by their words, with " … " at each gap."""

    def __init__(self, page):
        self.page = page
        page.wait_for_selector("[data-alignment][data-ready]")

    def find(self, selector, side=None):
        card = f'[data-side="{side}"] ' if side else ""
        return self.page.locator(f"[data-level]:not([hidden]) {card}{selector}")

    def press(self, button):
        button.click()

    def check(self, radio):
        radio.check()

    def toggle(self, words, indexes):
        for index in indexes:
            words.nth(index).click()

    def step(self, level):
        self.page.click(f'[data-tab="{level}"]')

    def choose_event(self, side, phrase):
        self.find("[data-event]", side).select_option(label=phrase)

    def decide(self, label):
        self.check(self.find(f'[data-verdict] [value="{label}"]'))

    def select(self, side, phrase):
        """Toggle the words of a phrase."""
        wanted = ranges(self.page.text_content(f'[data-text="{side}"]'), phrase)
        words = self.find('[role="option"]', side)
        starts = words.evaluate_all("words => words.map(word => Number(word.dataset.start))")
        self.toggle(words, [i for i, at in enumerate(starts) if any(low <= at < high for low, high in wanted)])

    def mark(self, side, phrase, role=""):
        self.select(side, phrase)
        self.press(self.find(f'[data-mark="{role}"]', side))

    def choose(self, side, phrase):
        words = self.page.locator("bdi", has_text=re.compile(f"^{re.escape(phrase)}$"))
        self.check(self.find("[data-spans] label", side).filter(has=words).locator("input"))

    def link(self, a, b, label):
        self.choose("a", a)
        self.choose("b", b)
        self.press(self.find(f'[data-link="{label}"]'))

    def submit(self):
        with self.page.expect_navigation():
            self.press(self.page.locator('#task button:not([type="button"], [formnovalidate])').first)


class Keyboard(Mouse):
    """The same, with real key presses only: whatever Tab and the arrows cannot reach fails."""

    def _until(self, key, target, test="node => node.contains(document.activeElement)"):
        node = target.element_handle()
        for _ in range(80):
            if node.evaluate(test):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"{key} never reaches {target}")

    def _tab_to(self, target):
        behind = target.evaluate(
            "to => document.activeElement.compareDocumentPosition(to) === Node.DOCUMENT_POSITION_PRECEDING"
        )
        self._until("Shift+Tab" if behind else "Tab", target)

    def press(self, button):
        self._tab_to(button)
        self.page.keyboard.press("Enter")

    def check(self, radio):
        self._tab_to(radio.locator("xpath=ancestor::fieldset[1]"))
        self._until("ArrowDown", radio)
        self.page.keyboard.press("Space")

    def toggle(self, words, indexes):
        self._tab_to(words.first.locator(".."))
        self.page.keyboard.press("Home")
        for index in range(max(indexes) + 1):
            if index in indexes:
                self.page.keyboard.press("Space")
            self.page.keyboard.press("ArrowDown")

    def step(self, level):
        self._tab_to(self.page.locator('[data-alignment] [role="tablist"]'))
        self._until("ArrowRight", self.page.locator(f'[data-tab="{level}"]'))

    def choose_event(self, side, phrase):
        menu = self.find("[data-event]", side)
        self._tab_to(menu)
        self.page.keyboard.press("Home")
        self._until("ArrowDown", menu.get_by_role("option", name=phrase, exact=True), "node => node.selected")


def align_example(user):
    """Align A with B on all three levels, from no proposals, without submitting. Gives EXAMPLE_LINKS."""
    user.decide("unsure")
    user.step("event")
    user.mark("a", "Mia did not feed the cat … today")
    user.mark("b", "cafe\u0301 cat was starved by Mia")
    user.link("Mia did not feed the cat … today", "cafe\u0301 cat was starved by Mia", "sure")
    user.step("element")
    for side, phrase, role in [
        ("a", "feed", "verb"),
        ("a", "not", "negation"),
        ("a", "cat 🐈", "argument"),
        ("b", "starved", "verb"),
        ("b", "👩‍👩‍👧 cafe\u0301 cat", "argument"),
    ]:
        user.mark(side, phrase, role)
    user.link("feed", "starved", "antonym")
    user.link("cat 🐈", "👩‍👩‍👧 cafe\u0301 cat", "sure")
    expect(user.find("[data-links] li")).to_have_count(3)


EXAMPLE_LINKS = {
    ("sentence", "unsure", A, B),
    ("event", "sure", "Mia did not feed the cat … today", "cafe\u0301 cat was starved by Mia"),
    ("element", "antonym", "feed", "starved"),
    ("element", "negation", "not", "feed"),
    ("element", "sure", "cat 🐈", "👩‍👩‍👧 cafe\u0301 cat"),
}
