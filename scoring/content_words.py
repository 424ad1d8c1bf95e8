"""Telling the words that carry a text's content from those that any sentence needs. The lists are model-written."""

from scoring.tokens import tokenize

_LISTS = {
    "en": """
        about above after again against all also and another any are aren around because been before being below
        between both but can cannot could couldn did didn does doesn doing don down during each every few for from
        had has have having her here hers herself him himself his how into isn its itself just let many may might
        mine more most much must myself nor not off once only onto other our ours out over own per same shall she
        should some such than that the their theirs them then there these they this those through too under until
        upon very was wasn were what when where whether which while who whom whose why will with within without won
        would wouldn you your yours yourself
        zero one two three four five six seven eight nine ten eleven twelve twenty hundred thousand half twice
    """,
    "de": """
        aber alle allen aller alles als auch auf aus bei beim bin bis bist das dass dein deine dem den denn der des
        dich die diese diesem diesen dieser dieses dir doch dort durch ein eine einem einen einer eines etwas euch
        für gegen habe haben hast hat hatte hier ich ihm ihn ihnen ihr ihre ihren ist jede jeden jeder kann kannst
        kein keine keinen können man mehr mein meine meinem meinen meiner mich mir mit muss nach nicht noch nur oder
        ohne sein seine seinen sich sie sind soll über und uns unser unter viel viele vom von vor wann war waren
        warum was welche welcher wenn wer werden wie wir wird wurde zum zur zwischen
        null eins zwei drei vier fünf sechs sieben acht neun zehn hundert tausend
    """,
    "es": """
        algo algún alguna ante antes aquí cada como cómo con contra cual cuál cuando cuándo cuánto cuántos cuántas
        del desde donde dónde durante ella ellas ellos entre era esa ese eso esta está están estas este esto estos
        fue han has hasta hay las les los más mis mucho muy nada nos nosotros otra otro para pero por porque puede
        puedes que qué quien quién ser sin sobre son soy sus también todas todo todos tus una unas uno unos usted
        cero dos tres cuatro cinco seis siete ocho nueve diez cien mil
    """,
}
_FUNCTION_WORDS = {language: frozenset(tokenize(words)) for language, words in _LISTS.items()}


def content_words(text: str, language: str) -> list[str]:
    """Without a list for the language, every word of four letters or more counts."""
    known = _FUNCTION_WORDS.get(language.split("-")[0])
    shortest, left_out = (3, known) if known else (4, frozenset())
    words = (token for token in tokenize(text) if len(token) >= shortest and token not in left_out)
    return [word for word in words if not any(map(str.isdigit, word))]
