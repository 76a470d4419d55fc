from django.db import models
from django.db.models.functions import Lower

from catalog.models.items import Category


class CategoryAlias(models.Model):
    """A name that an editor merged away or replaced, and that files and feeds may still use."""

    name = models.CharField(max_length=200)
    category = models.ForeignKey(Category, models.CASCADE, related_name="aliases")

    class Meta:
        verbose_name_plural = "category aliases"
        constraints = [models.UniqueConstraint(Lower("name"), name="one_alias_a_name")]

    def __str__(self) -> str:
        return self.name
