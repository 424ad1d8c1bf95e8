// A key presses the control that names it in aria-keyshortcuts.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // An Arabic or Hindi layout has no Latin letters, so there the key's place counts.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.match(/^Key([A-Z])$/)?.[1];
  if (!letter) return;
  const control = document.querySelector(`.wb [aria-keyshortcuts="${letter.toLowerCase()}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
});
