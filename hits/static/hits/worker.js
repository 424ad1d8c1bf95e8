// What script adds to a worker page. Every page but the alignment editor also works without it.
import { draft, showUnsent } from "./drafts.js";
import { bindKeys } from "./keys.js";
import { watchSigns } from "./signs.js";
import { read, write } from "./storage.js";
import { watchTime } from "./time-limit.js";
import { assistWriter } from "./writing.js";

const FIRST_WAIT = 2000;
const LONGEST_WAIT = 60_000;
const WAIT_IN_SITTING = 5000; // there the time is paid, and the server ends the wait
const MOST_ASKS = 35; // about half an hour: by then the worker has probably left

const main = document.querySelector("main");
const form = document.getElementById("task");
const { study } = document.body.dataset;
const { worker } = document.querySelector("[data-worker]")?.dataset ?? {};

// Instructions start closed once the worker has sent an answer under the same text.
function foldKnownInstructions(details) {
  const hash = [...details.textContent].reduce((sum, char) => (Math.imul(sum, 31) + char.codePointAt(0)) | 0, 0);
  const key = `seen:${study}:${worker}:${hash}`;
  details.open = !read(key);
  main.querySelector(".to-instructions")?.addEventListener("click", () => (details.open = true));
  form.addEventListener("submit", () => write(key, {}));
}

// A hidden tab never asks: it would take a task that nobody is looking at.
function askAgain(note) {
  const inSitting = Boolean(document.getElementById("longest-wait"));
  const asks = read(`asks:${study}`)?.asks ?? 0;
  form.addEventListener("submit", () => write(`asks:${study}`, { asks: asks < MOST_ASKS ? asks + 1 : 0 }));
  if (asks >= MOST_ASKS && !inSitting) return;
  note.hidden = false;
  const timer = setInterval(
    () => {
      const elsewhere = document.activeElement !== document.body && !form.contains(document.activeElement);
      if (!document.hidden && !elsewhere) form.requestSubmit();
    },
    Math.min(FIRST_WAIT * 2 ** asks, inSitting ? WAIT_IN_SITTING : LONGEST_WAIT),
  );
  form.addEventListener("submit", () => clearInterval(timer));
}

bindKeys(form);

const instructions = main.querySelector("details.instructions");
if (instructions) foldKnownInstructions(instructions);

const note = document.getElementById("asks-again");
if (note && form) askAgain(note);
else if (read(`asks:${study}`)?.asks) write(`asks:${study}`, { asks: 0 });

showUnsent();
if (draft) {
  watchSigns(form, draft);
  watchTime(form, document.getElementById("time-limit"));
  if (document.getElementById("changed")) assistWriter(form, draft);
  // The second half of a double click may land on the next page, and must not skip that task too.
  form.elements.skip.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
}
if (!form?.matches(".questions")) form?.querySelector("textarea")?.focus({ preventScroll: true });
