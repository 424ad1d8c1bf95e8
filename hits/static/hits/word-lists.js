// Number words, negations and titles by language, case-folded. A word marked ~ has other uses too ("one", "second"),
// so it can stand in for a detail but is never missed itself.
const words = (text) => text.match(/\S+/g) ?? [];

// "a b/c" counts up from `first` by `step`; a slash joins the forms of one value.
const series = (first, step, text) =>
  words(text).flatMap((forms, i) => forms.split("/").map((form) => [form, first + i * step]));
const scales = (text) => words(text).flatMap((forms, i) => series(1000 ** (i + 1), 0, forms));

function list(numbers, and, negations, titles = "") {
  const entry = ([form, value]) => [form.replace("~", ""), { value, weak: form.startsWith("~") }];
  return {
    numbers: new Map(numbers.flat().map(entry)),
    and,
    negations: new Map(words(negations).map((form) => entry([form]))),
    titles: new Set(words(titles)),
  };
}

export const NO_LIST = list([], null, "");
export const LISTS = {
  en: list(
    [
      series(
        0,
        1,
        `zero ~one/~a/~an/~once/~single two/~twice/~both/~pair/~couple three four five six seven eight nine
        ten eleven twelve/~dozen thirteen fourteen fifteen sixteen seventeen eighteen nineteen`,
      ),
      series(20, 10, "twenty thirty forty fifty sixty seventy eighty ninety hundred"),
      series(
        1,
        1,
        `~first ~second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
        fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`,
      ),
      scales("thousand million billion"),
    ],
    "and",
    `not no never none nobody nothing nowhere neither nor cannot without ~non ~unable ~fail ~fails ~failed ~lack ~lacks
      ~lacked ~lacking ~hardly ~refuse ~refuses ~refused ~impossible ~unknown ~absent`,
  ),
  de: list(
    [
      series(
        0,
        1,
        `null eins/~ein/~eine/~einen/~einem/~einer/~eines/~einmal zwei/~beide/~beiden/~zweimal drei/~dreimal
        vier fünf sechs sieben acht neun zehn elf zwölf/~dutzend dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn
        neunzehn`,
      ),
      series(20, 10, "zwanzig dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert"),
      ...["e", "en", "er", "es"].map((ending) =>
        series(1, 1, "~erst zweit dritt viert fünft sechst siebt ~acht neunt zehnt".replace(/\S+/g, `$&${ending}`))
      ),
      scales("tausend million/millionen/mio milliarde/milliarden/mrd"),
    ],
    "und",
    `nicht nichts nie niemals niemand niemandem niemanden nirgends nirgendwo kein keine keinem keinen keiner keines
      keineswegs weder ohne ~kaum ~unmöglich ~unbekannt ~fehlt ~fehlen ~fehlte`,
    "herr herrn frau dr prof sankt st",
  ),
  es: list(
    [
      series(
        0,
        1,
        `cero ~uno/~un/~una dos/~ambos/~ambas/~par tres cuatro cinco seis siete ocho nueve diez once
        doce/~docena trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno/veintiún/veintiuna
        veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve`,
      ),
      series(30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/~ciento"),
      ...["os", "as"].map((ending) =>
        series(
          200,
          100,
          "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient"
            .replace(/\S+/g, `$&${ending}`),
        )
      ),
      series(
        1,
        1,
        `~primero/~primer/~primera ~segundo/~segunda tercero/tercer/tercera ~cuarto/cuarta quinto/quinta
        sexto/sexta séptimo/séptima octavo/octava noveno/novena décimo/décima`,
      ),
      scales("mil millón/millones"),
    ],
    "y",
    "no ni nunca jamás nada nadie ningún ninguno ninguna tampoco sin ~apenas ~imposible ~carece ~carecen ~falta",
  ),
  zh: list([series(0, 1, "~零 ~一 ~二/~两/~兩 ~三 ~四 ~五 ~六 ~七 ~八 ~九")], null, ""),
};
