// Unsent work: the text in the boxes, and whatever else other scripts keep with it.
import { keys, read, remove, watch, write } from "./storage.js";

// A worker holds one task at a time, so if their count of finished tasks has risen since a draft's task was on the
// screen, that task was stored. If the task has gone and the count has not, the draft waits for its input to return.
function settle(owner, task, done) {
  for (const key of keys(`draft:${owner}:`)) {
    const record = read(key);
    if (!record?.task || record.task === task || done < record.done) continue;
    if (done > record.done || record.skipped || !record.resumable) remove(key);
    else write(key, { ...record, task: null });
  }
}

/** Restores and keeps saving the page's draft. Returns `{ kept, save }`, or null on a page without a task. */
function openDraft(form, owner, done) {
  const task = form?.elements.task?.value;
  settle(owner, task, done);
  if (!task) return null;

  const boxes = [...form.querySelectorAll("textarea")];
  // A task's number changes when its lease runs out and it is taken again; its input does not.
  const editor = form.querySelector("[data-alignment]");
  const written = boxes.length ? form.querySelector('[data-text="input"]')?.textContent : null;
  const input = editor ? JSON.stringify(JSON.parse(editor.dataset.alignment).texts) : written;
  const key = `draft:${owner}:${input ? `input:${input}` : `task:${task}`}`;
  const record = read(key);
  const kept = record?.kept ?? {};
  const save = (skipped = false) => {
    const texts = Object.fromEntries(boxes.map((box) => [box.name, box.value]));
    write(key, { task, done, texts, kept, skipped, resumable: Boolean(input) });
  };

  // Text that the server has just handed back is the newest, but not when that response is shown a second time.
  const justSent = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  for (const box of boxes) if (!(box.value && justSent)) box.value = record?.texts?.[box.name] ?? box.value;
  if (record && done >= record.done) save();

  // A second tab on this task follows the one being typed in, or its next save would bring the older text back.
  watch(key, () => {
    const newer = read(key);
    if (newer?.done !== done) return;
    Object.assign(kept, newer.kept);
    for (const box of boxes) {
      box.value = newer.texts[box.name] ?? box.value;
      box.dispatchEvent(new Event("input")); // for the meter; it does not bubble, so nothing is saved
    }
  });

  form.addEventListener("input", ({ target }) => boxes.includes(target) && save());
  form.addEventListener("submit", ({ submitter }) => {
    if (boxes.length || editor) save(["skip", "report"].includes(submitter?.name));
  });
  return { kept, save };
}

const { worker, done } = document.querySelector("[data-worker]")?.dataset ?? {};
const { study } = document.body.dataset;
const owner = `${study}:${worker}`;
export const draft = worker ? openDraft(document.getElementById("task"), owner, Number(done)) : null;

/** Shows work whose task has gone to someone else, until the worker has finished another task.
 * In a browser that they have moved away from, it shows whatever was left there. */
export function showUnsent() {
  const place = document.getElementById("unsent");
  const moved = place?.dataset.moved;
  for (const record of place ? keys(`draft:${study}:${moved ?? worker}:`).map(read) : []) {
    const text = [...Object.values(record.texts), record.kept.inWords].filter(Boolean).join("\n").trim();
    if (!text || (!moved && (record.task || record.done !== Number(done)))) continue;
    const notice = place.content.firstElementChild.cloneNode(true);
    const { lang } = document.documentElement;
    notice.append(
      Object.assign(document.createElement("blockquote"), { textContent: text, translate: false, dir: "auto", lang }),
    );
    place.before(notice);
  }
}
