// The tokens and the PINC of the scoring package, so that the meter shows what will be scored.
const SCRIPTS = ["Han", "Hiragana", "Katakana", "Bopomofo", "Yi", "Thai", "Lao", "Khmer", "Myanmar"];
const UNSPACED = String.raw`(?=\p{L})[${SCRIPTS.map((name) => `\\p{scx=${name}}`).join("")}]`;
const SPACED = String.raw`(?!${UNSPACED})[\p{L}\p{N}]`;
export const TOKEN = String.raw`${UNSPACED}\p{M}*|${SPACED}(?:${SPACED}|\p{M})*`;

export const clean = (text) =>
  text.replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize("NFKC").replace(/[ʼ’]/g, "'");
export const fold = (text) => text.toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ").replace(/ı|i\u0307/g, "i");
export const tokenize = (text) => fold(clean(text)).match(new RegExp(TOKEN, "gu")) ?? [];

const ngrams = (tokens, n) => tokens.slice(n - 1).map((_, start) => tokens.slice(start, start + n).join(" "));

/** The share of the rewrite's n-grams that the reference lacks, averaged over the orders up to 4 that it has. */
export function pinc(reference, rewrite) {
  const orders = [1, 2, 3, 4].slice(0, rewrite.length);
  const shares = orders.map((n) => {
    const unused = new Map();
    for (const gram of ngrams(reference, n)) unused.set(gram, (unused.get(gram) ?? 0) + 1);
    const grams = ngrams(rewrite, n);
    const shared = grams.filter((gram) => unused.get(gram) > 0 && unused.set(gram, unused.get(gram) - 1));
    return 1 - shared.length / grams.length;
  });
  return shares.reduce((sum, share) => sum + share / orders.length, 0);
}
