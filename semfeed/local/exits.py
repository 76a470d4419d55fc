"""How a site or a command ends, on a signal or a failed start."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from semfeed.local import StartupError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def stop_site(_number: int, _frame: object) -> None:
    for number in STOP_SIGNALS:  # a repeat would cut the stopping short
        signal.signal(number, signal.SIG_IGN)
    sys.exit(0)


def stop_command(number: int, _frame: object) -> None:
    if number == signal.SIGINT:
        raise KeyboardInterrupt  # which a shell or a prompt may want to catch
    sys.exit(128 + number)


@contextmanager
def plain_exits(on_signal: Callable[[int, object], None]) -> Iterator[None]:
    """Turn stop signals into an orderly exit, and start-up failures into a message."""
    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, on_signal)
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except StartupError as error:
        sys.exit(str(error))
