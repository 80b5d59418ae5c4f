"""Interrupting an endless loop as Jupyter's stop button would, which works on every system."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeoutError if the block is still running after this long."""
    finished, expired = threading.Event(), threading.Event()

    def watch() -> None:
        modules = len(sys.modules)
        while not finished.wait(seconds):
            # A first import of a large library can take this long on a slow disk.
            if modules == (modules := len(sys.modules)):
                expired.set()
                _thread.interrupt_main()

    def stop(*_: object) -> None:
        if expired.is_set():
            raise KeyboardInterrupt

    # A job in the background ignores Ctrl-C, and would ignore the limit with it.
    if is_ignored := signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, stop)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        if expired.is_set():
            raise TimeoutError from None
        raise
    finally:
        finished.set()
        if is_ignored:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
