// Y, N and G (not grammatical) choose, and Enter moves on. In a text of several lines, that takes Ctrl or Cmd as well.
const TYPING = 'textarea, select, input:not([type="radio"], [type="checkbox"])';
const OWN_ENTER = "a, button, summary, select, #comment, .questions textarea";
const COMPOSING = 229; // Safari ends a composition before it reports the Enter that ended it

// On a keyboard without Latin letters, the key's position decides.
const letter = ({ key, code }) => (/^[^\0-\x7f]+$/.test(key) ? code.replace("Key", "") : key).toUpperCase();

function label(control, shown, key) {
  control?.setAttribute("aria-keyshortcuts", key);
  shown?.setAttribute("data-key", key);
}

export function bindKeys(form) {
  const primary = document.querySelector("main .primary");
  const one = (selector) => form?.querySelector(selector);
  const choices = {
    Y: () => one('[name="answer"][value="yes"]') ?? one('[type="checkbox"]:invalid'),
    N: () => one('[name="answer"][value="no"]'),
    G: () => one('[name="answer"][value="ungrammatical"]'),
  };
  const multiline = Boolean(one("#multiline"));
  label(primary, primary, "Enter");
  if (multiline) {
    primary.setAttribute("aria-keyshortcuts", "Control+Enter");
    primary.dataset.key = "Ctrl+Enter";
  }
  for (const [key, find] of Object.entries(choices)) label(find(), find()?.closest("label"), key);

  function enter(event) {
    if (event.target.closest(OWN_ENTER)) return;
    if (multiline && event.target.matches("textarea") && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (event.repeat || event.shiftKey) return;
    const unanswered = one(":is(input, textarea):invalid");
    if (event.target.matches("textarea") && unanswered && unanswered !== event.target) unanswered.focus();
    else primary?.click();
  }

  document.addEventListener("keydown", (event) => {
    if (!event.key || event.isComposing || event.keyCode === COMPOSING || event.altKey) return;
    if (event.key === "Enter") return enter(event);
    if (event.ctrlKey || event.metaKey || event.repeat || event.target.matches(TYPING)) return;
    const choice = choices[letter(event)]?.();
    if (!choice) return;
    event.preventDefault();
    choice.click();
    choice.focus();
  });
}
