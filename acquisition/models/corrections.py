from django.db import models

from acquisition.models.campaign import Sentence


class Correction(models.Model):
    """A text that an editor gave a paraphrase. It stays after an undo, so that an erasure can find its copies."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="corrections")
    text = models.TextField()
    editor = models.CharField(max_length=150)  # a name, so that it outlives the account
    at = models.DateTimeField(auto_now_add=True)
