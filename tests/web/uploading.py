from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.uploads import jobs


def send(client, page, content, name="upload", **fields):
    content = content.encode() if isinstance(content, str) else content
    return client.post(reverse(page), {"file": SimpleUploadedFile(name, content), **fields})


def after_work(client, response):
    """The text of the page that a response leads to, once a worker has had its turn."""
    assert response.status_code == 302, response.text
    jobs.work()
    return " ".join(client.get(response.url).text.split())
