// The signs that change what a sentence says, as in scoring.identity_spans: -5 is not 5, and $40 is not €40.
import { clean, fold } from "./words.js";

const NUMBER = String.raw`\p{Nd}+(?:[.,]\p{Nd}+)*`;
const SIGN = new RegExp(
  [
    String.raw`(?<![\p{L}\p{N})])-\p{Sc}?${NUMBER}`,
    String.raw`(?<=[\d)] )-(?= [\d(])`, // without the spaces it is as often a range, which has many rewordings
    String.raw`\^\d|\p{RI}\p{RI}|[\p{Sm}\p{Sc}\p{So}%‰#*^]|!(?==)|(?<=\d ?)/(?= ?\d)`,
  ].join("|"),
  "gu",
);
// A sign has not vanished if the rewrite spells it, in English, German or Spanish.
const SPELT = {
  "$": /dollar|dólar|usd|peso|buck/,
  "€": /eur/,
  "£": /pound|pfund|libra|gbp/,
  "¥": /yen|yuan/,
  "%": /per ?cent|prozent|ciento/,
  "°": /degree|grad/,
  "+": /plus|\badd|\bsum|más/,
  "-": /minus|negativ|below|subtract|unter|menos|bajo/,
  "×": /times|multipl|\bmal\b|\bpor\b|\*/,
  "*": /times|multipl|\bmal\b|\bpor\b|×/,
  "/": /divid|geteilt|÷/,
  "÷": /divid|geteilt|\//,
  "=": /equal|gleich|igual/,
  "<": /less|fewer|smaller|below|kleiner|weniger|menor|menos/,
  ">": /more|greater|larger|above|grösser|mehr|mayor|más/,
  "^": /square|cub|power|quadrat|kubik|hoch|cuadrad|cúbic/,
};
const respelt = (text) => clean(text.replace(/[⁰¹²³⁴-⁹]/g, "^$&")).replace(/[‐‑‒–−]/g, "-");
const signs = (text) => respelt(text).match(SIGN) ?? [];

/** The signs of `input` that `rewrite` lacks, and its numbers that have gained a minus. */
export function lostSigns(input, rewrite) {
  const [before, after] = [signs(input), signs(rewrite)];
  const spells = (text, sign) => SPELT[sign[0]]?.test(fold(text));
  const lost = before.filter((sign) => !after.includes(sign) && !spells(rewrite, sign));
  const numbers = respelt(input).match(new RegExp(NUMBER, "gu")) ?? [];
  const negated = numbers.filter((n) => after.includes(`-${n}`) && !before.includes(`-${n}`) && !spells(input, "-"));
  return [...lost, ...negated];
}
