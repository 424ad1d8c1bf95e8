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
    button.textContent = "Press Ctrl+C"; // the clipboard needs HTTPS or localhost
  }
  setTimeout(() => (button.textContent = label), 2000);
});
