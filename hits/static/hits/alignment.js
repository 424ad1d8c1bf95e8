// The alignment editor: three steps, each showing only the links of its own level.

import { isModifier, SIDES, Work } from "./alignment-state.js";
import { wordPicker } from "./alignment-words.js";
import { draft } from "./drafts.js";

const LEVELS = ["sentence", "event", "element"];
const root = document.querySelector("[data-alignment]");
const form = root.closest("form");
const setup = JSON.parse(root.dataset.alignment);
const one = (selector, within = root) => within.querySelector(selector);
const all = (selector, within = root) => [...within.querySelectorAll(selector)];
const panel = (level) => one(`[data-level="${level}"]`);
const string = (name) => one("[data-strings]").content.getElementById(name)?.textContent ?? "";
const say = (name, detail = "") => (one("[data-status]").textContent = `${string(name)} ${detail}`.trim());
const onClick = (selector, within, action) =>
  all(selector, within).forEach((button) => button.addEventListener("click", () => action(button.dataset)));

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const work = new Work(setup, one('[name="alignment"]'), draft);
const quote = (id) => make("bdi", {}, work.words(work.span(id)));

function change(action, message, detail) {
  const fits = work.change(action);
  if (fits) say(message, detail);
  else say("tooMany");
  render();
  return fits;
}

// One sentence on one level: its words, and the spans marked in it.
class Side {
  constructor(level, side) {
    const card = one(`[data-side="${side}"]`, panel(level));
    Object.assign(this, { level, side, card, events: one("[data-event]", card), chosen: null, editing: null });
    const proposed = (setup.proposals[side] ?? []).flatMap((event) => [event, ...event.elements]);
    const spans = [...proposed, ...work.value.spans.filter((span) => span.side === side)];
    const cuts = new Set(spans.flatMap((span) => span.ranges.flat()));
    this.picker = wordPicker(one(".al-words", card), setup.texts[side], cuts, () => this.clear());

    onClick("[data-mark]", card, ({ mark }) => this.mark(mark));
    onClick("[data-clear]", card, () => this.clear());
    onClick("[data-edit]", card, () => this.edit());
    onClick("[data-remove]", card, () => this.remove());
    this.events?.addEventListener("change", () => {
      this.editing = null;
      render();
    });
    one("[data-spans]", card).addEventListener("change", (event) => {
      if (this.editing) this.clear();
      this.chosen = event.target.value;
      showChosen(level);
    });
  }

  spans() {
    return work.spans(this.level, this.side, this.events?.value);
  }

  clear() {
    this.editing = null;
    this.picker.select([]);
    say("");
  }

  mark(role) {
    const { level, side, editing } = this;
    const span = { level, side, ranges: this.picker.ranges(), ...(role && { role, event: this.events.value }) };
    if (role && !span.event) return say("needEvent");
    if (!span.ranges.length) return say("needWords");
    if (this.spans().some(({ id, ranges }) => id !== editing && `${ranges}` === `${span.ranges}`)) {
      return say("duplicate");
    }
    const apply = () => (this.chosen = editing ? Object.assign(work.span(editing), span).id : work.add(span));
    if (!change(apply, "marked", work.words(span))) return;
    this.editing = null;
    this.picker.select([]);
  }

  edit() {
    if (!this.chosen) return say("needSpan");
    this.editing = this.chosen;
    this.picker.select(work.span(this.chosen).ranges);
    this.picker.focus();
    say("editing");
  }

  remove() {
    if (!this.chosen) return say("needSpan");
    change(() => work.remove(this.chosen), "removed", work.words(work.span(this.chosen)));
    if (!this.spans().length) this.picker.focus();
  }

  render() {
    if (this.events) {
      const events = work.spans("event", this.side);
      const current = events.find(({ id }) => id === this.events.value) ?? events[0];
      this.events.replaceChildren(...events.map((event) => new Option(work.words(event), event.id)));
      this.events.value = current?.id ?? "";
      this.picker.highlight("al-inside", current?.ranges ?? []);
    }
    const spans = this.spans();
    for (const name of ["chosen", "editing"]) if (!spans.some(({ id }) => id === this[name])) this[name] = null;
    const crossing = work.links(this.level).filter((link) => !isModifier(link.label));
    const linked = new Set(crossing.flatMap((link) => [link.source, link.target]));
    const rows = spans.map(({ id, role }) => {
      const name = `al-${this.level}-${this.side}`;
      const radio = make("input", { type: "radio", name, value: id, checked: id === this.chosen });
      const notes = [role, linked.has(id) && "isLinked"].filter(Boolean).map(string).join(", ");
      return make("label", {}, radio, quote(id), " ", make("small", {}, notes));
    });
    one("[data-spans]", this.card).replaceChildren(...rows);
    one("[data-empty]", this.card).hidden = spans.length > 0;
    one("[data-tools]", this.card).hidden = !spans.length;
  }
}

const sides = Object.fromEntries(LEVELS.slice(1).map((level) => [level, SIDES.map((side) => new Side(level, side))]));

function showChosen(level) {
  for (const { picker, chosen } of sides[level]) picker.highlight("al-chosen", work.span(chosen)?.ranges ?? []);
  const [a, b] = sides[level].map(({ chosen }) => chosen);
  one("[data-chosen]", panel(level)).replaceChildren(...(a && b ? [quote(a), " ↔ ", quote(b)] : [string("needBoth")]));
}

function linkRow(level, { source, target, label }) {
  const text = make("span", {}, make("b", {}, string(label)), " ", quote(source), " ↔ ", quote(target));
  if (isModifier(label)) return make("li", {}, text);
  const button = make("button", { type: "button" }, string("unlink"));
  button.setAttribute("aria-label", `${string("unlink")}: ${text.textContent}`);
  button.addEventListener("click", () => {
    change(() => work.unlink(source, target), "unlinked");
    one("[data-links]", panel(level)).focus();
  });
  return make("li", {}, text, button);
}

function render() {
  work.seen.add(work.step);
  for (const level of LEVELS) {
    const open = level === work.step;
    panel(level).hidden = !open;
    one(`[data-tab="${level}"]`).setAttribute("aria-selected", open);
    one(`[data-tab="${level}"]`).tabIndex = open ? 0 : -1;
  }
  for (const radio of all("[data-verdict] input")) radio.checked = radio.value === work.verdict;
  for (const level of LEVELS.slice(1)) {
    sides[level].forEach((side) => side.render());
    showChosen(level);
    one("[data-links]", panel(level)).replaceChildren(...work.links(level).map((link) => linkRow(level, link)));
  }
  work.save();
}

function open(level, message = "") {
  work.step = level;
  render();
  one(`[data-tab="${level}"]`).focus();
  say(message);
}

for (const level of LEVELS.slice(1)) {
  onClick("[data-link]", panel(level), ({ link }) => {
    const ends = sides[level].map(({ chosen }) => chosen);
    if (ends.includes(null)) return say("needBoth");
    const words = ends.map((id) => work.words(work.span(id))).join(" ↔ ");
    change(() => work.link(...ends, link), "linked", `${string(link)}, ${words}`);
  });
}
onClick("[data-tab], [data-next]", root, ({ tab, next }) => open(tab ?? next));
onClick("[data-undo]", root, () => {
  say(work.undo() ? "undone" : "nothingToUndo");
  render();
});
one("[data-verdict]").addEventListener("change", (event) => change(() => work.decide(event.target.value), ""));
one('[role="tablist"]').addEventListener("keydown", (event) => {
  const right = getComputedStyle(root).direction === "rtl" ? -1 : 1;
  const step = { ArrowRight: right, ArrowLeft: -right }[event.key];
  if (step) open(LEVELS.at((LEVELS.indexOf(work.step) + step) % LEVELS.length));
});

// Enter must not send half-done work, by the browser's default or by the page's shortcut. It still presses a button.
// After a click on a blank spot, the key goes to the body and not through the editor.
document.body.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.stopPropagation();
  if (event.target.type === "radio") event.preventDefault();
});
for (const name of ["data-key", "aria-keyshortcuts"]) one(".primary", form)?.removeAttribute(name);

// A step that was never opened would count as "nothing matches". Buttons such as Skip carry formnovalidate.
form.addEventListener(
  "submit",
  (event) => {
    const owed = work.verdict ? LEVELS.find((level) => !work.seen.has(level)) : "sentence";
    if (!owed || event.submitter?.formNoValidate) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    open(owed, work.verdict ? "needStep" : "needVerdict");
  },
  { capture: true },
);

render();
root.dataset.ready = "";
