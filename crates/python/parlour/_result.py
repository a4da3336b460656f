"""What a command returns."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parlour import _native

if TYPE_CHECKING:
    from pandas import DataFrame

Row = dict[str, Any]

# The first of these lists that a result has is its main table.
_TABLES = ("rows", "ratings", "moves", "mistakes", "runs", "tables")


class Result(dict[str, Any]):
    """What the command prints with `--json`. A notebook shows its tables and plots."""

    _command = ""
    _sections = b""
    _curve = b""

    @staticmethod
    def of(command: str, keys: Row, sections: bytes) -> Result:
        """The result of `command`, with the native code's packed `sections`."""
        result = Result(keys)
        result._command, result._sections = command, sections
        # Read now, since the run may go on or be removed.
        if command == "train" and (curve := Path(keys["out"], "metrics.csv")).exists():
            result._curve = curve.read_bytes()
        return result

    def frame(self, key: str | None = None) -> DataFrame:
        """Its main table as a pandas DataFrame, or else the list under `key`, such as "pairings".

        For `train` that is the curve, and a result with no table is one row. The columns are named as the keys are,
        and an interval such as `score_ci` becomes `score_low` and `score_high`.
        """
        # pandas takes longer to import than all the rest.
        import pandas as pd

        if key is None and self._curve:
            return pd.read_csv(io.BytesIO(self._curve), dtype={"opponent": str})
        return pd.DataFrame([_columns(row) for row in self._rows(key)])

    def _rows(self, key: str | None) -> list[Row]:
        listed = {name: value for name, value in self.items() if _is_table(value) and name != "qualifications"}
        if key is None and self._command == "annotate" and "games" in listed:
            return [{"game": game["game"], **mistake} for game in self["games"] for mistake in game["mistakes"]]
        key = key or next((name for name in _TABLES if name in listed), None)
        if key is None:
            return [self]
        if key not in listed:
            raise ValueError(f"this result has no table {key!r}. It has {', '.join(listed) or 'none'}")
        return [_of_run(run) for run in self[key]] if key == "runs" else listed[key]

    def _repr_html_(self) -> str | None:
        return (_native.html(self._sections) or None) if self._sections else None


def _is_table(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _of_run(run: Row) -> Row:
    return {"id": run["id"], "step": run["step"], **run["labels"], **(run["result"] or run["arguments"])}


def _columns(row: Row) -> Row:
    columns: Row = {}
    for key, value in row.items():
        if key == "qualifications":
            columns[key] = "; ".join(qualification["text"] for qualification in value)
        elif isinstance(value, dict):
            columns |= {f"{key}_{inner}": cell for inner, cell in _columns(value).items()}
        elif key.endswith("_ci") and not isinstance(row.get(name := key.removesuffix("_ci")), list):
            columns[f"{name}_low"], columns[f"{name}_high"] = value or (None, None)
        else:
            columns[key] = value
    return columns
