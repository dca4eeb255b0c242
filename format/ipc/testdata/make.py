"""Writes the test files. Needs pyarrow, pandas and polars."""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa

HERE = Path(__file__).parent
LONG = "more than twelve bytes"


def table(*dictionaries):
    """Three rows in two batches, each with its own dictionary."""
    size = pa.chunked_array([pa.DictionaryArray.from_arrays(pa.array([d.index(v) if v else None for v in values], pa.int8()), d)
                             for d, values in zip(dictionaries, (["M", None], ["L"]))])
    return pa.table({
        "n": pa.array([1, None, -3], pa.int16()),
        "ok": [True, None, False],
        "text": pa.array(["é", None, LONG], pa.string_view()),
        "price": pa.array([Decimal("1.50"), None, Decimal("-0.01")], pa.decimal64(5, 2)),
        "at": pa.array([0, None, 1_700_000_000], pa.timestamp("s", "Europe/Berlin")),
        "clock": pa.array([dt.time(1, 2, 3), None, dt.time()], pa.time32("s")),
        "size": size,
        "pair": pa.array([[1, 2], None, [None, 4]], pa.list_(pa.int32(), 2)),
        "map": pa.array([[("a", 1.5)], None, []], pa.map_(pa.string(), pa.float32())),
    })


def save(name, rows, **options):
    begin = pa.ipc.new_stream if name.endswith("arrows") else pa.ipc.new_file
    with begin(HERE / name, rows.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(rows)


same = table(["S", "M", "L"], ["S", "M", "L"])
save("rows-plain.arrow", same)
save("rows-lz4.feather", same, compression="lz4")
save("rows-zstd.arrows", same, compression="zstd")
save("rows-legacy.arrows", same, use_legacy_format=True)
save("rows-deltas.arrows", table(["S", "M"], ["S", "M", "L"]), emit_dictionary_deltas=True)
save("rows-replaced.arrows", table(["S", "M"], ["L", "S"]))
pl.DataFrame({"text": ["é", None, LONG], "size": pl.Series(["M", None, "L"], dtype=pl.Enum(["S", "M", "L"])),
              "point": [{"x": 1}, None, {"x": None}]}).write_ipc(HERE / "polars.arrow")
pd.DataFrame({"month": pd.period_range("2020-12", periods=2, freq="M")}, index=pd.Index(["x", "y"], name="k")).to_feather(HERE / "pandas.feather")
either = pa.UnionArray.from_dense(pa.array([0], pa.int8()), pa.array([0], pa.int32()), [pa.array(["a"])])
save("refused.arrow", pa.table({"either": either, "runs": pa.RunEndEncodedArray.from_arrays([1], [5]), "n": [7]}))
