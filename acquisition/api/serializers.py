from rest_framework import serializers

from acquisition.models import Chain


class SourceSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="source")
    columns = serializers.DictField(source="extra")

    class Meta:
        model = Chain
        fields = ("id", "text", "ref", "columns", "round", "end")


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class SourceUploadSerializer(UploadSerializer):
    column = serializers.CharField(required=False, help_text="The column with the sentences, if it is not clear.")
    first_sentence = serializers.BooleanField(default=False, help_text="Take only the first sentence of each text.")
    keep = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Lines to import although a filter would skip them."
    )


class SkippedSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    reason = serializers.CharField()


class ImportedSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    skipped = SkippedSerializer(many=True)
