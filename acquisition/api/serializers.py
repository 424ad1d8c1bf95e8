from rest_framework import serializers

from acquisition.campaigns.utterances import slot_values
from acquisition.models import Chain
from acquisition.reading import read_options


class SourceSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="source")
    columns = serializers.DictField(source="extra")

    class Meta:
        model = Chain
        fields = ("id", "text", "ref", "columns", "round", "end", "split")

    def to_representation(self, chain: Chain) -> dict:
        """A draft still holds its markup in `source`. Here `text` is always what a writer sees."""
        shown, campaign = super().to_representation(chain), chain.campaign
        if campaign and campaign.keeps_values:
            source = slot_values.of(campaign, chain)
            shown |= {"text": source.text, "slots": slot_values.as_slots(source.text, source.kept)}
        return shown


def option(name: str) -> serializers.Field:
    if name in read_options.FLAGS:
        return serializers.BooleanField(required=False, allow_null=True, help_text=read_options.HELP[name])
    return serializers.CharField(required=False, trim_whitespace=name != "separator", help_text=read_options.HELP[name])


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class TableUploadSerializer(UploadSerializer):
    encoding = option("encoding")
    separator = option("separator")
    quotes = option("quotes")
    header = option("header")
    sheet = option("sheet")
    path = option("path")


class PairUploadSerializer(TableUploadSerializer):
    source_column = option("source_column")
    paraphrase_column = option("paraphrase_column")
    label_column = option("label_column")
    score_column = option("score_column")
    id_column = option("id_column")


class SourceUploadSerializer(TableUploadSerializer):
    column = option("column")
    id_column = option("id_column")
    keep_duplicates = serializers.BooleanField(
        default=False, help_text="Import a repeated text too, if its id or its exact spelling differs."
    )
    first_sentence = serializers.BooleanField(default=False, help_text="Take only the first sentence of each text.")
    keep = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Lines to import although they would be skipped."
    )


class SkippedSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    reason = serializers.CharField()


class ImportedSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    skipped = SkippedSerializer(many=True)
    read_as = serializers.DictField(required=False, help_text="The options as used, and the columns that were not.")
    advice = serializers.CharField(required=False, help_text="The settings that removed most rows, if any did.")
    replaced = serializers.IntegerField(required=False, help_text="Gold units of a draft that were corrected.")
