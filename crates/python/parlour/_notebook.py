"""The progress bar of a notebook."""

from __future__ import annotations

import html
import math
import sys
import time
from typing import Any

# Work that is over sooner than this gets no bar, and a bar is redrawn no more often.
_PAUSE_SECONDS = 0.25


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class NotebookBar:
    """Shows one job at a time in the cell's output, and does nothing outside a notebook."""

    def __init__(self) -> None:
        self._display: Any = None
        self._drawn = time.monotonic()
        self._job = ""
        self._first_done, self._first_time = 0, self._drawn

    def show(self, job: str, done: int, total: int) -> None:
        now = time.monotonic()
        # Work that was resumed must not count toward the rate.
        if job != self._job or done < self._first_done:
            self._job, self._first_done, self._first_time = job, done, now
        if now - self._drawn < _PAUSE_SECONDS or done >= total or not _in_notebook():
            return
        self._drawn = now
        words = f"{done / total:.0%}"
        if done > self._first_done:
            seconds = (now - self._first_time) * (total - done) / (done - self._first_done)
            words += f", {math.ceil(seconds)} s left" if seconds < 120 else f", {seconds / 60:,.0f} min left"
        bar = f'{html.escape(job)} <progress value="{done}" max="{total}"></progress> {words}'
        self._draw({"text/html": bar, "text/plain": f"{job} {words}"})

    def hide(self) -> None:
        if self._display:
            self._draw({"text/html": "", "text/plain": ""})

    def _draw(self, forms: dict[str, str]) -> None:
        if self._display:
            self._display.update(forms, raw=True)
        else:
            self._display = sys.modules["IPython"].display.display(forms, raw=True, display_id=True)
