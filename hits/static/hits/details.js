// The numbers, names, negations and signs of a sentence that a rewrite lacks.
import { lostSigns } from "./symbols.js";
import { LISTS, NO_LIST } from "./word-lists.js";
import { clean, fold, TOKEN } from "./words.js";

const NUMBER = String.raw`(?:\p{Nd}{1,3}(?: \p{Nd}{3})+(?!\p{Nd})|\p{Nd}+)(?:[.,'٫٬]\p{Nd}+)*`;
const WORD = new RegExp(`${NUMBER}|[a-z]+n't|${TOKEN}`, "giu");
const DIGIT = /\p{Nd}/u;

function split(sentence) {
  const text = clean(sentence);
  let end = 0;
  return [...text.matchAll(WORD)].map(({ 0: shown, index }) => {
    const gap = text.slice(end, index);
    const first = end === 0 || /[.!?:¿¡"“„«]/.test(gap);
    end = index + shown.length;
    return { shown, folded: fold(shown), gap, first, attached: /^[ -]?$/.test(gap) };
  });
}

const quote = (words) => words.map(({ gap, shown }, i) => (i ? gap : "") + shown).join("");

// Unicode keeps each script's digits together, from 0 to 9.
function digitValue(digit) {
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before += 1;
  return before % 10;
}

// A separator before exactly three digits (or two, then three, as in India) groups; any other is a decimal point.
function readDigits(text) {
  const digits = text.replace(/\p{Nd}/gu, digitValue).replace(/\D(?=(\d\d\D)*\d{3}(?!\d))/g, "");
  const value = Number(digits.replace(/\D/g, "."));
  return { value: Number.isNaN(value) ? digits.replace(/\D/g, ".") : value, digits: true };
}

// The values in a word: one, or several in a German compound such as "zweihundertdreiundvierzig".
function readWord(word, list) {
  if (list.numbers.has(word)) return [list.numbers.get(word)];
  if (list !== LISTS.de) return null;
  for (let cut = Math.min(word.length - 1, 10); cut > 2; cut -= 1) {
    const head = list.numbers.get(word.slice(0, cut));
    const tail = head && readWord(word.slice(cut).replace(/^und/, ""), list);
    if (tail) return [{ value: head.value }, ...tail];
  }
  return null;
}

const isScale = (value) => value === 100 || value === 1e3 || value === 1e6 || value === 1e9;

function total(parts) {
  const sums = [];
  for (const { value, digits } of parts) {
    let smaller = 0;
    while (!digits && isScale(value) && sums.at(-1) < value) smaller += sums.pop();
    sums.push(smaller ? smaller * value : value);
  }
  return parts.length === 1 ? sums[0] : Number(sums.reduce((a, b) => a + b).toPrecision(14));
}

// "twenty-five" and "2 million" are one number each; "two three" and "in 1850 two" are not.
function continues(last, next) {
  if (next.digits || typeof last.value !== "number") return false;
  if (isScale(next.value)) return true;
  return !last.digits && last.value >= 20 && last.value % 10 === 0 && next.value < (last.value < 100 ? 10 : last.value);
}

function numbers(words, list) {
  const found = [];
  words.forEach((word, i) => {
    const parts = /^\p{Nd}/u.test(word.shown) ? [readDigits(word.shown)] : readWord(word.folded, list);
    if (!parts) return;
    const last = found.at(-1);
    const next = last && (last.end === i || (last.end === i - 1 && words[i - 1].folded === list.and));
    const article = /^an?$/.test(word.folded);
    if (next && word.attached && !article && continues(last.parts.at(-1), parts[0])) {
      Object.assign(last, { end: i + 1, parts: [...last.parts, ...parts] });
    } else found.push({ start: i, end: i + 1, parts });
  });
  return found.map(({ start, end, parts }) => ({
    shown: quote(words.slice(start, end)),
    value: total(parts),
    parts: parts.map((part) => part.value),
    weak: parts.every((part) => part.weak),
  }));
}

function lostNumbers(before, after, list) {
  const present = new Set(numbers(after, list).flatMap(({ value, parts }) => [value, ...parts]));
  const spelt = new Set(after.map((word) => word.folded));
  return numbers(before, list)
    .filter(({ value, weak, shown }) => !weak && !present.has(value) && !spelt.has(fold(shown)))
    .map((number) => number.shown);
}

let germanCountries;
function isGermanCountry(name) {
  if (!germanCountries) {
    const regions = new Intl.DisplayNames("de", { type: "region", fallback: "none" });
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
    germanCountries = new Set(letters.flatMap((a) => letters.map((b) => regions.of(a + b))));
  }
  return germanCountries.has(name);
}

// After an article, "Frau" and "Herr" are nouns and not titles: "weil die Frau Brot kauft".
const GERMAN_ARTICLE = /^(d(er|ie|e[mns])|([dkms]?ein|ihr|dies|jed)e?[mnrs]?)$/;

// A capital shows a name, except at the start of a sentence and in German, where every noun has one.
function isName(words, i, list) {
  const { shown, folded, first } = words[i];
  if (!/^\p{Lu}./u.test(shown) || list.numbers.has(folded) || negation(folded, list)) return false;
  if (/.\p{Lu}/u.test(shown)) return true;
  if (list !== LISTS.de) return !first;
  const titled = list.titles.has(words[i - 1]?.folded) && !GERMAN_ARTICLE.test(words[i - 2]?.folded ?? "");
  return titled || isGermanCountry(shown);
}

function lostNames(before, after, list) {
  const runs = [];
  before.forEach((word, i) => {
    if (!isName(before, i, list) || after.some(({ folded }) => folded.startsWith(word.folded))) return;
    if (i && word.attached && runs.at(-1)?.at(-1) === before[i - 1]) runs.at(-1).push(word);
    else runs.push([word]);
  });
  return runs.map(quote);
}

const negation = (word, list) => (word.endsWith("n't") ? {} : list.negations.get(word));

function lostNegations(before, after, list) {
  if (after.some(({ folded }) => negation(folded, list))) return [];
  const strong = ({ folded }) => negation(folded, list) && !negation(folded, list).weak;
  return before.filter(strong).map((word) => word.shown);
}

/** The details of `input`, as it spells them, that `rewrite` lacks. */
export function vanished(input, rewrite, language) {
  const sides = [split(input), split(rewrite), LISTS[language.split("-")[0]] ?? NO_LIST];
  return [
    ...new Set([
      ...[lostNumbers, lostNames, lostNegations].flatMap((lost) => lost(...sides)),
      ...lostSigns(input, rewrite),
    ]),
  ];
}
