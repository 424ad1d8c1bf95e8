"""The manual stays short enough to read, and carries no picture that it does not show."""

from tests.promises import manual


def test_the_manual_has_at_most_22000_words():
    words = {page.name: len(page.read_text(encoding="utf-8").split()) for page in manual.USER_PAGES}
    assert sum(words.values()) <= 22_000, f"Cut something, or leave it to a message of the product: {words}"


def test_every_picture_is_shown():
    text = "".join(page.read_text(encoding="utf-8") for page in manual.PAGES)
    pictures = list((manual.ROOT / "docs/images").iterdir())
    assert pictures and not [picture.name for picture in pictures if f"images/{picture.name})" not in text]
