from django.db import models


class Source(models.Model):
    """A feed that workers poll for new items."""

    url = models.TextField("address", unique=True)
    title = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title or self.url
