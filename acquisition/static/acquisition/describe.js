// Moves each <progress data-poll="URL">, and shows the report once it is ready.
for (const bar of document.querySelectorAll("progress[data-poll]")) {
  const poll = async () => {
    try {
      const response = await fetch(bar.dataset.poll);
      if (response.redirected || response.status === 404) return location.reload(); // signed out, or deleted
      const { progress, finished } = await response.json();
      if (finished) return location.reload();
      bar.value = progress;
    } catch {
      // The server is away for a moment: ask again.
    }
    setTimeout(poll, 1000);
  };
  setTimeout(poll, 500);
}
