// Counts of typing, pasting and tab switches (see signs.py), and the refusal of pastes from outside.
const COUNTS = ["typed", "pasted", "pasted_input", "tab_switches"];
const squeeze = (text) => text.replace(/\s/g, "");
const length = (text) => [...(text ?? "")].length;

function counter(form, { kept, save }) {
  if (!("signs" in form.dataset)) return () => {};
  for (const name of COUNTS) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value: kept[name] ?? 0 }));
  }
  return (name, more) => {
    form.elements[name].value = kept[name] = (kept[name] ?? 0) + more;
    save();
  };
}

export function watchSigns(form, draft) {
  const count = counter(form, draft);
  const refusal = document.getElementById("paste-refused");
  let cut = "";

  // Counted on the way back, because a page that is being left or reloaded is hidden too.
  let away = false;
  document.addEventListener("visibilitychange", () => {
    if (away && !document.hidden) count("tab_switches", 1);
    away = document.hidden;
  });

  function receive(event, text) {
    const boxes = [...form.querySelectorAll("textarea")].map((box) => box.value);
    const places = [document.querySelector("main").innerText, cut, ...boxes];
    const own = places.some((place) => squeeze(place).includes(squeeze(text)));
    if (own || !refusal) return count(own ? "pasted_input" : "pasted", length(text));
    event.preventDefault();
    event.target.after(refusal);
    refusal.hidden = false;
  }

  for (const box of form.querySelectorAll("textarea")) {
    box.addEventListener("input", (event) => {
      if (event.inputType === "insertText" && !event.isComposing) count("typed", length(event.data));
      if (refusal) refusal.hidden = true;
    });
    box.addEventListener("compositionend", (event) => count("typed", length(event.data)));
    for (const name of ["cut", "copy"]) box.addEventListener(name, () => (cut = box.value));
    box.addEventListener("paste", (event) => receive(event, event.clipboardData.getData("text/plain")));
    box.addEventListener("drop", (event) => receive(event, event.dataTransfer.getData("text/plain")));
  }
}
