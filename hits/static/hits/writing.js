// Help while rewriting: how much of the input has changed, and which of its details have vanished.
import { vanished } from "./details.js";
import { findValues, tickValues } from "./values.js";
import { fold, pinc, tokenize } from "./words.js";

const NEARLY_WRITTEN = 0.6; // of the input's length; before that, most details are simply still to come
const FINISHED = /[.!?。！？।؟]["'”’»“)]*\s*$/;

export function assistWriter(form, { kept, save }) {
  const box = form.elements.text;
  const input = form.querySelector('[data-text="input"]').textContent;
  const values = [...form.querySelectorAll('[data-text="keep"] li')];
  const wording = (text) => (values.length ? findValues(values, text).rest : text); // values earn no divergence
  const inputTokens = tokenize(wording(input));
  // A value has its own tick, and a barred word is meant to vanish.
  const listed = [...form.querySelectorAll(".rule li")].map((item) => fold(item.textContent));
  const changed = document.getElementById("changed");
  const warning = document.getElementById("vanished");
  let missing = [];

  function warn(details) {
    if (String(details) === String(missing)) return; // or a screen reader would repeat it at every letter
    missing = details;
    const named = missing.map((textContent) => Object.assign(document.createElement("bdi"), { textContent }));
    warning.querySelector("strong").replaceChildren(...named.flatMap((detail, i) => (i ? [", ", detail] : detail)));
    warning.hidden = !missing.length;
  }

  function update() {
    const tokens = tokenize(wording(box.value));
    tickValues(values, findValues(values, box.value).missing);
    const percent = Math.round(100 * pinc(inputTokens, tokens));
    changed.querySelector("meter").value = percent;
    changed.querySelector("span").textContent = `${percent}%`;
    const ready = tokens.length >= NEARLY_WRITTEN * inputTokens.length || FINISHED.test(box.value);
    const isNews = (detail) => !kept.dismissed?.includes(detail) && !listed.some((item) => item.includes(fold(detail)));
    warn(ready ? vanished(input, box.value, box.lang).filter(isNews) : []);
  }

  function dismiss() {
    kept.dismissed = [...(kept.dismissed ?? []), ...missing];
    save();
    update();
    box.focus();
  }

  box.addEventListener("input", update);
  warning.querySelector("button").addEventListener("click", dismiss);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing && missing.length) dismiss();
  });
  changed.hidden = false;
  update();
}
