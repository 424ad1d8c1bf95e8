// An alignment being edited: its changes, their undoing, and the draft that outlives the page.

export const SIDES = ["a", "b"];
export const isModifier = (name) => name === "negation" || name === "modal";

function parse(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

function usable(value) {
  try {
    const ids = new Set(value.spans.map((span) => span.id));
    return (
      value.spans.every((span) => SIDES.includes(span.side) && span.ranges[0] && span.ranges.every(Array.isArray)) &&
      value.links.every((link) => ids.has(link.source) && ids.has(link.target))
    );
  } catch {
    return false;
  }
}

export class Work {
  // `store` is the page's draft, which belongs to this worker and this pair.
  constructor({ texts, proposals, limits }, field, store) {
    Object.assign(this, { texts, limits, field, store, history: [] });
    const draft = store?.kept.alignment;
    const kept = [draft?.value, parse(field.value)].find(usable);
    this.value = kept ?? { spans: [], links: [] };
    this.step = draft?.step ?? "sentence";
    this.seen = new Set(draft?.seen);
    if (kept) return;
    for (const side of SIDES) this.propose(side, proposals[side] ?? []);
    this.tie();
  }

  propose(side, events) {
    for (const { ranges, elements } of events) {
      const marked = this.value.spans.filter((span) => span.side === side).length;
      const room = marked + elements.length < this.limits.spans / 3;
      if (!room || [{ ranges }, ...elements].some((span) => span.ranges.length > this.limits.ranges)) continue;
      const event = this.add({ level: "event", side, ranges });
      for (const { role, ranges } of elements) this.add({ level: "element", side, ranges, role, event });
    }
  }

  span(id) {
    return this.value.spans.find((span) => span.id === id);
  }

  spans(level, side, event) {
    return this.value.spans
      .filter((span) => span.level === level && span.side === side && span.event === event)
      .sort((one, other) => one.ranges[0][0] - other.ranges[0][0]);
  }

  links(level) {
    return this.value.links.filter((link) => this.span(link.source).level === level);
  }

  words({ side, ranges }) {
    const characters = Array.from(this.texts[side]);
    return ranges.map(([start, end]) => characters.slice(start, end).join("")).join(" … ");
  }

  get verdict() {
    return this.spans("sentence", "a").length ? (this.links("sentence")[0]?.label ?? "none") : null;
  }

  decide(label) {
    const [source, target] = SIDES.map((side) => {
      const ranges = [[0, Array.from(this.texts[side]).length]];
      return this.spans("sentence", side)[0]?.id ?? this.add({ level: "sentence", side, ranges });
    });
    if (label === "none") this.unlink(source, target);
    else this.link(source, target, label);
  }

  add(span) {
    let number = this.value.spans.length + 1;
    while (this.span(`s${number}`)) number += 1;
    this.value.spans.push({ id: `s${number}`, ...span });
    return `s${number}`;
  }

  remove(id) {
    this.value.spans = this.value.spans.filter((span) => span.id !== id && span.event !== id);
    this.value.links = this.value.links.filter((link) => this.span(link.source) && this.span(link.target));
  }

  link(source, target, label) {
    this.unlink(source, target);
    this.value.links.push({ source, target, label });
  }

  unlink(source, target) {
    this.value.links = this.value.links.filter((link) => link.source !== source || link.target !== target);
  }

  // A negation or a modal is always linked to the verb of its event.
  tie() {
    this.value.links = this.value.links.filter((link) => !isModifier(link.label));
    for (const span of this.value.spans.filter((span) => isModifier(span.role))) {
      const verb = this.spans("element", span.side, span.event).find((other) => other.role === "verb");
      if (verb) this.link(span.id, verb.id, span.role);
    }
  }

  // Makes a change that can be undone. One that the server would refuse as too large is dropped.
  change(action) {
    this.history.push(structuredClone(this.value));
    action();
    this.tie();
    const { spans, links } = this.value;
    const fits = spans.length <= this.limits.spans &&
      links.length <= this.limits.links &&
      spans.every((span) => span.ranges.length <= this.limits.ranges);
    if (!fits) this.undo();
    return fits;
  }

  undo() {
    if (!this.history.length) return false;
    this.value = this.history.pop();
    return true;
  }

  save() {
    const { value, step, store } = this;
    this.field.value = JSON.stringify(value);
    if (!store) return;
    const inWords = value.links
      .map(({ source, target }) => [source, target].map((id) => this.words(this.span(id))).join(" ↔ "))
      .join("\n");
    Object.assign(store.kept, { alignment: { value, step, seen: [...this.seen] }, inWords });
    store.save();
  }
}
