from django.core.files.uploadedfile import SimpleUploadedFile

SETUP = "/admin/campaigns/study/setup/"
API = "/api/v1/campaigns/study/"
PRICES = {"paraphrase": 100_000, "grammaticality": 10_000, "equivalence": 20_000}
GOLD = (
    "kind,text_a,text_b,answer,explanation\n"
    "grammaticality,The dog barks.,,yes,Fine.\n"
    "grammaticality,Dog the bark.,,no,\n"
    "equivalence,The dog barks.,The hound is barking.,yes,\n"
    "equivalence,The dog barks.,The cat sleeps.,no,\n"
)


def file(text, name="file.csv"):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def filled(client, url, **changes):
    """The page's form as a browser would send it, with these changes."""
    form = client.get(url).context["form"]
    values = {field.name: field.value() for field in form if not field.field.disabled} | changes
    return {name: value for name, value in values.items() if value is not None and value is not False}
