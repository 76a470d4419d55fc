import os

from django.core.wsgi import get_wsgi_application
from django.urls import resolve

import semfeed.celery  # noqa: F401  (/api/order hands texts to a worker)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "semfeed.settings")
application = get_wsgi_application()

from recommender.warm_up import warm_up_pages  # noqa: E402  (numba must see the settings first)

# The first reader should not wait for views to be imported or kernels to be loaded.
resolve("/")
warm_up_pages()
