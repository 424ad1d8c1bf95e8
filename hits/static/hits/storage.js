// Records in the browser's local storage, which expire. A browser that refuses storage just remembers nothing.
// Storage is shared by a whole host, so a site under a path has that path in its keys.
const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);
const PREFIX = `retold${ROOT}:`;
const LIFETIME = 3 * 24 * 3600 * 1000;

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export const read = (key) => attempt(() => JSON.parse(localStorage.getItem(PREFIX + key)));
export const write = (key, record) =>
  attempt(() => localStorage.setItem(PREFIX + key, JSON.stringify({ ...record, at: record.at ?? Date.now() })));
export const remove = (key) => attempt(() => localStorage.removeItem(PREFIX + key));
/** Calls back when another tab changes the record. */
export const watch = (key, changed) => addEventListener("storage", (event) => event.key === PREFIX + key && changed());
export const keys = (start) =>
  (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX + start))
    .map((key) => key.slice(PREFIX.length));

for (const key of keys("")) if (!(Date.now() - read(key)?.at < LIFETIME)) remove(key);
