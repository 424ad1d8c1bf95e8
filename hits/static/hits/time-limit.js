// Working on a task extends its time, and the page warns before the end. A task that is done quickly sends nothing.
const LONGEST_WARNING = 120; // seconds before the end
const EXTEND_BELOW = 0.6; // of the time allowed, so that there are only a few requests
const RETRY = 10; // seconds

export function watchTime(form, limit) {
  if (!limit.dataset.left) return; // a preview has no clock
  const allowed = 60 * Number(limit.dataset.minutes);
  const warnAt = Math.min(LONGEST_WARNING, allowed / 3);
  const text = document.createElement("p");
  const button = Object.assign(document.createElement("button"), { type: "button" });
  const warning = Object.assign(document.createElement("div"), { id: "time-warning", className: "caution" });
  warning.setAttribute("role", "alert");
  warning.append(text, button);

  // By the date and not by a timer, which stops while a phone sleeps.
  const now = () => Date.now() / 1000;
  let end = now() + 60 * (limit.dataset.left - 1); // the page rounds its minutes up, and the server knows the seconds
  let lookAt = end - warnAt;
  let [mayExtend, asking] = [true, false];

  async function ask(extend) {
    if (asking) return;
    asking = true;
    const { task, csrfmiddlewaretoken } = form.elements;
    const fields = { time_left: task.value, csrfmiddlewaretoken: csrfmiddlewaretoken.value };
    try {
      const body = new URLSearchParams(extend ? { ...fields, extend: 1 } : fields);
      const response = await fetch(form.getAttribute("action"), { method: "POST", body });
      if (response.status >= 400 && response.status < 500) [lookAt, mayExtend] = [Infinity, false];
      else show(await response.json());
      asking = false;
    } catch {
      setTimeout(() => (asking = false), 1000 * RETRY);
    }
  }

  function show(state) {
    end = now() + state.left;
    mayExtend = Boolean(state.more);
    const isShort = state.left <= warnAt;
    lookAt = !state.held ? Infinity : isShort ? end + RETRY : end - warnAt;
    if (!isShort) return warning.remove();
    [text.textContent, button.textContent, button.hidden] = [state.warning, state.more, !mayExtend];
    form.querySelector(".actions").before(warning);
  }

  // The alignment editor has buttons and no boxes, so clicks count as work too.
  for (const name of ["input", "click"]) {
    form.addEventListener(name, ({ target }) => {
      if (mayExtend && end - now() < EXTEND_BELOW * allowed && !target.closest(".actions")) ask(true);
    });
  }
  setInterval(() => now() >= lookAt && ask(false), 1000);
}
