from django.contrib.auth.models import User
from django.db import models


class Item(models.Model):
    text: "models.TextField[str, str]" = models.TextField()
    claimed: "models.BooleanField[bool, bool]" = models.BooleanField(default=False)

    class Meta:
        # The next free item is the first entry here, however many have been claimed.
        indexes = [models.Index(fields=["id"], condition=models.Q(claimed=False), name="floor_free_items")]


class Answer(models.Model):
    item: "models.ForeignKey[Item, Item]" = models.ForeignKey(Item, models.CASCADE)
    worker: "models.ForeignKey[User, User]" = models.ForeignKey(User, models.CASCADE)
    text: "models.TextField[str, str]" = models.TextField()
