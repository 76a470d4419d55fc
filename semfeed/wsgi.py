import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.urls import resolve


@contextmanager
def _as_if_not_installed(*packages: str) -> Iterator[None]:
    hidden = [name for name in packages if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    yield
    for name in hidden:
        del sys.modules[name]


# numba and the REST framework import these if they can. Serving uses none, and they take 18 MB.
with _as_if_not_installed("scipy", "requests", "pygments"):
    import_module("semfeed.celery")  # names the settings; /api/order hands texts to a worker
    application = get_wsgi_application()
    # The first reader should not wait for views to be imported or kernels to be loaded.
    resolve("/")
    import_module("recommender.warm_up").warm_up_pages()

# Python lets garbage grow to a quarter of what survived its last full collection. So that one
# must not count all that was loaded above.
gc.collect()
gc.freeze()
gc.collect()
