"""The admin's forms for sources."""

from django import forms

from catalog.formats.feeds.addresses import YOUTUBE_FEEDS, feed_address
from catalog.models import Source

# A web process only checks an address. Whatever is larger is left to the workers.
CHECK_SECONDS = 15
CHECK_BYTES = 5 * 2**20


class SourceForm(forms.ModelForm):
    class Meta:
        widgets = {name: forms.TextInput({"size": 80}) for name in ("url", "title")}
        help_texts = {"url": "Of a feed, a podcast, a site that has a feed, or a YouTube channel."}

    def clean_url(self) -> str:
        from catalog.fetch import FetchError, TooLarge  # only staff need these in a web process
        from catalog.sources.downloads import download

        if "url" not in self.changed_data:
            return str(self.instance.url)
        try:
            url = feed_address(self.cleaned_data["url"])
            # A live channel's feed fails now and then, so a failure is no reason to refuse it.
            if not url.startswith(YOUTUBE_FEEDS):
                url = download(Source(url=url), seconds=CHECK_SECONDS, max_bytes=CHECK_BYTES).url
        except TooLarge:
            pass
        except (FetchError, ValueError) as error:
            raise forms.ValidationError(str(error)) from None
        return url


class ListForm(forms.Form):
    file = forms.FileField(help_text="An OPML file, or subscriptions.csv from Google Takeout.")
    use_folders = forms.BooleanField(
        label="Make categories of its folders", initial=True, required=False
    )
