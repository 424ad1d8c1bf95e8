// The values that a rewrite must keep, found by the rules of kept_values.py. The server has the last word.
const NUMBER = /(?:(?<![\p{L}\p{N})])[-−])?(?:(?<![\p{L}\p{N}.])\.)?\p{Nd}+(?:[.,:/]\p{Nd}+)*/gu;
const SCRIPTS = ["Han", "Hiragana", "Katakana", "Bopomofo", "Yi", "Thai", "Lao", "Khmer", "Myanmar", "Hangul"];
const LETTER = String.raw`(?![${SCRIPTS.map((name) => `\\p{scx=${name}}`).join("")}])[\p{L}\p{N}\p{M}]`;
const INSIDE_WORD = new RegExp(String.raw`(?<=${LETTER})${LETTER}|\p{M}`, "uy");

const plain = (text) =>
  text.normalize("NFC").replace(/[ıİ]/g, "i").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ")
    .replace(/[’ʼ]/g, "'").replace(/[“”]/g, '"').replace(/[−‐‑]/g, "-").replace(/\s+/g, " ");

function isWhole(text, edge, rule) {
  const inside = ({ index, 0: number }) => index < edge && edge < index + number.length;
  if (rule !== "nothing" && [...text.matchAll(NUMBER)].some(inside)) return false;
  INSIDE_WORD.lastIndex = edge;
  return rule !== "word" || !INSIDE_WORD.test(text);
}

/** The list items whose values the text lacks, and the text without the values that it has. */
export function findValues(items, written) {
  const text = plain(written);
  const missing = [];
  let rest = text;
  for (const item of [...items].sort((a, b) => b.textContent.length - a.textContent.length)) {
    const value = plain(item.textContent);
    const fits = (at) => [at, at + value.length].every((edge) => isWhole(text, edge, item.dataset.whole));
    let at = rest.indexOf(value);
    while (at >= 0 && !fits(at)) at = rest.indexOf(value, at + 1);
    if (at < 0) missing.push(item);
    else rest = rest.slice(0, at) + "\0".repeat(value.length) + rest.slice(at + value.length);
  }
  return { missing, rest };
}

export function tickValues(items, missing) {
  for (const item of items) item.dataset.kept = !missing.includes(item);
  const status = document.querySelector("[data-lacking]");
  const said = missing.length ? `${status.dataset.lacking} ${missing.map((item) => item.textContent).join(", ")}` : "";
  if (status && status.textContent !== said) status.textContent = said;
}
