// Counts of typing, pasting and tab switches (see signs.py), and the refusal of pastes from outside.
const COUNTS = ["typed", "pasted", "pasted_input", "tab_switches"];
// Pastes and compositions have events of their own. Any other insertion is a key, dictation or a keyboard's suggestion.
const TYPING = /^insert(?!FromPaste|FromDrop|FromYank|.*Composition)/;
const squeeze = (text) => text.replace(/\s/g, "");
const length = (text) => [...(text ?? "")].length;

function counter(form, { kept, save }) {
  if (!("signs" in form.dataset)) return () => {};
  // A text that the server hands back comes with its counts, in case this browser stores nothing.
  const sent = JSON.parse(form.dataset.signs || "{}");
  for (const name of COUNTS) {
    kept[name] = Math.max(kept[name] ?? 0, sent[name] ?? 0);
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name }));
  }
  const fill = () => COUNTS.forEach((name) => (form.elements[name].value = kept[name]));
  fill();
  form.addEventListener("submit", fill); // another tab may have added to the draft
  return (name, more) => {
    kept[name] = Math.max(0, kept[name] + more);
    fill();
    save();
  };
}

export function watchSigns(form, draft) {
  const count = counter(form, draft);
  const refusal = document.getElementById("paste-refused");
  const boxes = [...form.querySelectorAll("textarea")];

  // Counted on the way back, because a page that is being left or reloaded is hidden too.
  let away = false;
  document.addEventListener("visibilitychange", () => {
    if (away && !document.hidden) count("tab_switches", 1);
    away = document.hidden;
  });

  // What was cut may be nowhere on the page when it is pasted, and the page may have been reloaded.
  function noteCopy({ target }) {
    const isBox = boxes.includes(target);
    draft.kept.copied = isBox ? target.value.slice(target.selectionStart, target.selectionEnd) : `${getSelection()}`;
    if (boxes.length) draft.save();
  }
  for (const name of ["cut", "copy"]) document.addEventListener(name, noteCopy);

  function receive(event, text) {
    const places = [document.querySelector("main").innerText, draft.kept.copied ?? "", ...boxes.map((b) => b.value)];
    const own = places.some((place) => squeeze(place).includes(squeeze(text)));
    if (own || !refusal) return count(own ? "pasted_input" : "pasted", length(text));
    event.preventDefault();
    event.target.after(refusal);
    refusal.hidden = false;
  }

  for (const box of boxes) {
    box.addEventListener("input", (event) => {
      if (event.isTrusted && TYPING.test(event.inputType)) count("typed", length(event.data ?? " "));
      if (refusal) refusal.hidden = true;
    });
    // A phone's keyboard may still be composing the last word when the form is sent.
    let composed = 0;
    box.addEventListener("compositionstart", () => (composed = 0));
    for (const name of ["compositionupdate", "compositionend"]) {
      box.addEventListener(name, ({ data }) => {
        count("typed", length(data) - composed);
        composed = length(data);
      });
    }
    box.addEventListener("paste", (event) => receive(event, event.clipboardData.getData("text/plain")));
    box.addEventListener("drop", (event) => receive(event, event.dataTransfer.getData("text/plain")));
  }
}
