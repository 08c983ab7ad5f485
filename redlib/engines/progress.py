"""The progress bar. A short run never imports tqdm."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redlib.sources.base import Source

LONG_RUN_SECONDS = 2.0


class Progress:
    """Counts the units of a source that are done. `show=None` shows a person a long run."""

    def __init__(self, source: Source[Any], show: bool | None) -> None:
        self.done = 0
        self._source = source
        self._began = monotonic()
        self._delay = 0.0 if show else LONG_RUN_SECONDS
        self._wanted = _someone_is_watching() if show is None else show
        self._bar: Any = None

    def advance(self, amount: int, status: str | None = None) -> None:
        """Count `amount` more units. `status` is a few words to show beside the bar."""
        self.done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif self._wanted and monotonic() - self._began >= self._delay:
            self._open()
        if status is not None and self._bar is not None:
            self._bar.set_postfix_str(status)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _open(self) -> None:
        from tqdm import tqdm

        unit = self._source.unit
        self._bar = tqdm(
            total=self._source.size(),
            initial=self.done,
            unit=unit if unit == "B" else f" {unit}",
            unit_scale=unit != "pages",
            leave=not self._delay,
            dynamic_ncols=True,
            miniters=0,
        )


def _someone_is_watching() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
