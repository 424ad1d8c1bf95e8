// A button with data-copy="ID" copies the value of that input.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const input = document.getElementById(button.dataset.copy);
  const label = (button.dataset.label ??= button.textContent);
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    button.textContent = "Copied";
  } catch {
    input.focus();
    button.textContent = "Press Ctrl+C"; // the clipboard needs HTTPS or localhost
  }
  setTimeout(() => (button.textContent = label), 2000);
});

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Edits to a form with data-unsaved are not left behind without asking. It is "true" after a refused save.
for (const form of document.querySelectorAll("form[data-unsaved]")) {
  const content = () => new URLSearchParams(new FormData(form)).toString();
  let saved = form.dataset.unsaved === "true" ? null : content();
  form.addEventListener("submit", () => (saved = content()));
  addEventListener("beforeunload", (event) => content() === saved || event.preventDefault());
}

// The server does a repeated form once, but only its first answer can show a new token: a double click must keep that.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".wb form[method=post] button")) event.preventDefault();
});

// Unfold takes every file input for its own widget, and fails when the widget's text box is not there.
for (const input of document.querySelectorAll(".wb input[type=file]")) input.hasChangeListener = true;

// On a narrow screen, a table that does not fit becomes a list of records, each value under its column's name.
function fitTables() {
  const narrow = matchMedia("(max-width: 64rem)").matches;
  for (const table of document.querySelectorAll(".wb table")) {
    table.classList.remove("stacked");
    if (narrow && table.offsetWidth > table.parentElement.clientWidth + 1) stack(table);
  }
}

function stack(table) {
  const spread = (row) => [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell));
  const words = (cell) => cell.textContent.trim().replace(/\s+/g, " "); // innerText would lay the page out each time
  const headings = table.tHead ? spread([...table.tHead.rows].at(-1)).map(words) : [];
  for (const row of table.querySelectorAll(":scope > :is(tbody, tfoot) > tr")) {
    for (const [column, cell] of spread(row).entries()) {
      const text = words(cell);
      if (cell.colSpan === 1 && headings[column]) cell.dataset.label = headings[column];
      if (!text && !cell.children.length) cell.dataset.room = "none";
      else if (!column || cell.colSpan > 1 || text.length > 32 || cell.querySelector("form")) cell.dataset.room = "row";
      else if (text.length > 18 || /\S{12}/.test(text)) cell.dataset.room = "double";
    }
  }
  table.classList.add("stacked");
}

fitTables();
document.fonts.ready.then(fitTables);
document.addEventListener("toggle", fitTables, true);
// The width changes with the window and with the sidebar. Stacking changes only the height.
let fittedWidth;
for (const main of document.querySelectorAll(".wb")) {
  new ResizeObserver(() => {
    if (fittedWidth !== (fittedWidth = main.offsetWidth)) requestAnimationFrame(fitTables);
  }).observe(main);
}

// On a phone the tabs are one row that scrolls.
for (const tab of document.querySelectorAll(".wb .tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2;
}

// An element with an id and data-refresh="SECONDS" is fetched again that often, unless that would disturb the reader.
function refreshLater() {
  const waits = [...document.querySelectorAll("[data-refresh]")].map((part) => part.dataset.refresh * 1000);
  if (waits.length) setTimeout(refresh, Math.min(...waits));
}

function isInUse(part) {
  return part.querySelector(":focus-visible, select:focus, details[open]") || !getSelection().isCollapsed;
}

async function refresh() {
  const parts = [...document.querySelectorAll("[data-refresh]")];
  try {
    if (document.hidden || parts.every(isInUse)) return;
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const old of [...parts, document.getElementById("study-head")]) {
      const replacement = fresh.getElementById(old?.id);
      if (replacement && !isInUse(old) && old.textContent !== replacement.textContent) old.replaceWith(replacement);
    }
    fitTables();
  } catch {
    // The site is away for now: the page stays, and the next turn tries again.
  } finally {
    refreshLater();
  }
}

refreshLater();
