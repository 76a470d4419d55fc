"""Readers who scroll and click without pause, and remember what the site told them."""

import threading
import time
from http.client import HTTPException
from itertools import count
from urllib.parse import urlsplit

PAGES_A_SCROLL = 12


class Reader(threading.Thread):
    """A careful client: a request that fails is sent again until it is answered."""

    def __init__(self, site, key, user):
        super().__init__(daemon=True)
        self.site, self.key, self.user = site, key, user
        self.scrolls = []  # the ids served in each
        self.acknowledged = []  # (item, timestamp) of each event
        self.failures = []  # the status of each answer other than 200; 0 for none at all
        self.pages = 0
        self._stopping = threading.Event()

    def run(self):
        clock = count(int(time.time()) - 20_000)
        while not self._stopping.is_set():
            self.scrolls.append([])
            path = f"/api/feed?user={self.user}&page_size=4"
            for _ in range(PAGES_A_SCROLL):
                page = self._call(path)
                self.scrolls[-1] += [result["id"] for result in page["results"]]
                self.pages += 1
                if self.pages % 3 == 0:
                    # A few items over and over, so that the catalog is never used up.
                    item, moment = self.scrolls[0][self.pages % 4], next(clock)
                    self._call(
                        "/api/events", [{"user": self.user, "item": item, "timestamp": moment}]
                    )
                    self.acknowledged.append((item, moment))
                path = "?".join(urlsplit(page["next"])[2:4])
                time.sleep(0.02)

    def stop(self):
        self._stopping.set()
        self.join(60)

    def _call(self, path, data=None):
        for _ in range(1200):
            try:
                status, answer = self.site.request(path, data, self.key)
            except (OSError, HTTPException):
                status = 0
            if status == 200:
                return answer
            self.failures.append(status)
            time.sleep(0.1)
        raise AssertionError(f"{path} never recovered")
