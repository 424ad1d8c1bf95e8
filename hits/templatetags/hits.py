from django import template
from django.template.base import Parser, Token
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from hits.pay import money
from hits.stencils import Live
from hits.texts import text, wording

register = template.Library()
register.filter("markdown", wording.render)
register.filter("money", money.to_text)


@register.tag
def live(parser: Parser, token: Token) -> Live:
    nodelist = parser.parse(("endlive",))
    parser.delete_first_token()
    return Live(nodelist)


@register.filter
def against(sentence: str, other: str) -> SafeString:
    """The sentence, with the words that the other lacks marked."""
    pieces = text.pieces(sentence, other)
    return mark_safe("".join(format_html("<mark>{}</mark>", p.text) if p.differs else escape(p.text) for p in pieces))
