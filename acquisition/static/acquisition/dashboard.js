// The dashboard fetches itself again every `data-refresh` seconds, unless that would disturb the reader.
function refreshLater() {
  const seconds = document.getElementById("dashboard")?.dataset.refresh;
  if (seconds) setTimeout(refresh, seconds * 1000);
}

function isInUse(dashboard) {
  return dashboard.querySelector(":focus-visible, select:focus, details[open]") || !getSelection().isCollapsed;
}

async function refresh() {
  const dashboard = document.getElementById("dashboard");
  try {
    if (document.hidden || isInUse(dashboard)) return;
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!fresh.getElementById("dashboard") || isInUse(dashboard)) return;
    for (const part of ["#dashboard", ".study-head"]) {
      const [old, replacement] = [document, fresh].map((root) => root.querySelector(part));
      if (old.textContent !== replacement.textContent) old.replaceWith(replacement);
    }
  } catch {
    // The site is away for now: the figures stay, and the next turn tries again.
  } finally {
    refreshLater();
  }
}

refreshLater();

// A search that has found nothing so far carries on by itself.
const onward = document.querySelector("a[data-follow]");
if (onward) location.replace(onward.href);
