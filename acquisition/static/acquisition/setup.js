// Conveniences for the set-up pages, all of which also work without them.

document.addEventListener("change", (event) => event.target.closest("[data-submit-on-change]")?.requestSubmit());

// The server would refuse a larger form before any view could explain why.
for (const box of document.querySelectorAll("[data-most-bytes]")) {
  box.addEventListener("input", () => {
    const tooLong = new Blob([box.value]).size > Number(box.dataset.mostBytes);
    box.setCustomValidity(tooLong ? "This is too much to paste. Save it as a file, and upload that." : "");
  });
}

// Under each price, what it comes to in an hour.
const seconds = JSON.parse(document.getElementById("task-seconds")?.textContent ?? "{}");
for (const [kind, taken] of Object.entries(seconds)) {
  const price = document.getElementById(`id_${kind}`);
  const hourly = Object.assign(document.createElement("p"), { className: "help" });
  const update = () => {
    const rate = (price.value.replace(",", ".") * 3600) / taken;
    hourly.textContent = Number.isFinite(rate) ? `About ${rate.toFixed(2)} an hour.` : "";
  };
  price.after(hourly);
  price.addEventListener("input", update);
  update();
}

// A preview grows to its page's height, and gives back the focus that a worker page takes on loading.
for (const frame of document.querySelectorAll("iframe.preview")) {
  const settle = () => {
    const page = frame.contentDocument?.querySelector("main") && frame.contentDocument.documentElement;
    if (!page) return;
    if (document.activeElement === frame) frame.blur();
    frame.style.height = `${page.scrollHeight + 2}px`;
  };
  frame.addEventListener("load", settle);
  settle();
}
