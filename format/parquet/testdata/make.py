"""Writes the test files, and records in expected.tsv how pyarrow reads them.

    python make.py [FOLDER]

FOLDER is data/ of apache/parquet-testing; how pyarrow reads that goes to corpus.tsv.
Needs pyarrow, pandas, polars and duckdb.
"""

import datetime as dt
import hashlib
import math
import random
import struct
import sys
import uuid
from decimal import Context, Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
ROWS = 150
EXACT = Context(prec=80)
rng = random.Random(1)


def column(kind, pool):
    return pa.array([None if rng.random() < 0.2 else rng.choice(pool) for _ in range(ROWS)], kind)


def every_type():
    columns = {"bool": column(pa.bool_(), [True, False])}
    for name in "int8 int16 int32 int64 uint8 uint16 uint32 uint64".split():
        limits = np.iinfo(name)
        columns[name] = column(name, [int(limits.min), int(limits.max), 0, 1, 100])
    floats = [0.0, -0.0, 1.5, -2.25, 2.0**-20, math.inf, -math.inf, math.nan]
    columns["float16"] = column(pa.float32(), floats).cast(pa.float16())
    columns["float32"] = column(pa.float32(), floats)
    columns["float64"] = column(pa.float64(), floats)
    columns["string"] = column(pa.string(), ["", "a", "zebra", "żółw", "a text of more than sixteen bytes"])
    columns["unique"] = pa.array([None if i % 7 == 0 else f"row {i}" for i in range(ROWS)])
    columns["binary"] = column(pa.binary(), [b"", b"\x00", b"\xff\xfe", b"abc"])
    columns["fixed"] = column(pa.binary(3), [b"abc", b"\xff\x00\x01"])
    columns["uuid"] = column(pa.binary(16), [rng.randbytes(16) for _ in range(4)]).cast(pa.uuid())
    columns["json"] = column(pa.string(), ["{}", "[1]"]).cast(pa.json_())
    columns["date"] = column(pa.date32(), [dt.date(1, 1, 1), dt.date(1969, 12, 31), dt.date(2024, 2, 29)])
    for unit, zone in ("ms", None), ("us", "Europe/Berlin"), ("ns", "+05:30"):
        columns[f"timestamp_{unit}"] = column(pa.timestamp(unit, zone), [-1, 0, 1_700_000_000_123])
    for kind in pa.time32("ms"), pa.time64("us"), pa.time64("ns"), pa.duration("s"), pa.duration("ms"), pa.duration("ns"):
        columns[str(kind)] = column(kind, [0, 1, 86_399_999])
    for precision in 5, 9, 18, 20, 38:
        top = 10**precision - 1
        pool = [Decimal(n).scaleb(-2, EXACT) for n in (top, -top, -1, 0, 128, -129)]
        columns[f"decimal{precision}"] = column(pa.decimal128(precision, 2), pool)
    columns["null"] = pa.nulls(ROWS)
    columns["no_ints"] = pa.nulls(ROWS, pa.int64())
    columns["no_strings"] = pa.nulls(ROWS, pa.string())
    return pa.table(columns)


def write():
    table = every_type()
    pq.write_table(table, HERE / "dictionary.parquet", row_group_size=100)
    pq.write_table(table, HERE / "plain-v2.parquet", use_dictionary=False, data_page_version="2.0",
                   compression="zstd", store_decimal_as_integer=True)
    pq.write_table(table.slice(0, 0), HERE / "no-rows.parquet")
    encodings = {"bool": "RLE", "int32": "DELTA_BINARY_PACKED", "int64": "DELTA_BINARY_PACKED",
                 "uint8": "DELTA_BINARY_PACKED", "float64": "BYTE_STREAM_SPLIT", "decimal20": "BYTE_STREAM_SPLIT",
                 "string": "DELTA_LENGTH_BYTE_ARRAY", "unique": "DELTA_BYTE_ARRAY", "fixed": "DELTA_BYTE_ARRAY",
                 "decimal9": "DELTA_BYTE_ARRAY"}
    pq.write_table(table.select(list(encodings)), HERE / "encodings.parquet", use_dictionary=False,
                   column_encoding=encodings, compression="none")
    few = table.select(["int64", "float64", "string", "unique"])
    codecs = dict(zip(few.column_names, ["gzip", "brotli", "lz4", "zstd"]))
    pq.write_table(few, HERE / "codecs.parquet", compression=codecs)
    pq.write_table(few, HERE / "checksums.parquet", compression="none", write_page_checksum=True)
    counted = pa.table({"n": [i // 2 for i in range(ROWS)], "unique": table["unique"]})
    pq.write_table(counted, HERE / "fallback.parquet", dictionary_pagesize_limit=200, write_batch_size=16, data_page_size=100)
    pq.write_table(table.select(["timestamp_ms", "timestamp_ns"]), HERE / "int96.parquet", use_deprecated_int96_timestamps=True)
    pq.write_table(pa.table({"far": [dt.datetime(9999, 12, 31)]}), HERE / "refused-int96.parquet", use_deprecated_int96_timestamps=True)
    pq.write_table(pa.table({"wide": pa.array([Decimal(1)], pa.decimal256(50, 0))}), HERE / "refused-decimal.parquet")
    pd.DataFrame({"Note": [None, None]}).to_parquet(HERE / "untyped.parquet")
    pd.DataFrame({
        "category": pd.Categorical(["b", "a", None], ["c", "b", "a"]),
        "waited": pd.to_timedelta([1, None, -3], "s"),
        "seen": pd.to_datetime(["2024-03-31 01:30", None, "1960-01-01 00:00"]).tz_localize("America/New_York"),
        "count": pd.array([1, None, 3], "Int16"),
    }, index=["x", "y", "z"]).to_parquet(HERE / "pandas.parquet")
    periods = pd.DataFrame({"year": [2030, 2027, 2024], "n": [7, 8, 9]}).set_index("year")
    for freq in "Y", "Y-JUN", "Q", "Q-FEB", "M", "W", "W-TUE", "2D", "h", "min", "s", "ms", "us", "ns":
        periods[freq] = pd.PeriodIndex(["1969-03-04 05:06:07", None, "2024-12-31 23:59:59"], freq=freq)
        periods[f"start of {freq}"] = periods[freq].dt.start_time
    periods.to_parquet(HERE / "periods.parquet", row_group_size=2)
    common = table.drop_columns(["float16", "uuid", "json", "timestamp_ns", "duration[s]"])
    pl.from_arrow(common).write_parquet(HERE / "polars.parquet")
    for version in "v1", "v2":
        duckdb.sql(f"""COPY (SELECT *, 'ab'::ENUM('ab', 'c') AS enum, '{uuid.UUID(int=2**127 + 5)}'::UUID AS uuid FROM common)
                       TO '{HERE / f"duckdb-{version}.parquet"}' (PARQUET_VERSION {version})""")
    point = pa.struct([("x", pa.int16()), ("seen", pa.timestamp("us", "Asia/Tokyo")), ("tags", pa.list_(pa.string()))])
    points = [{"x": 1, "seen": 5, "tags": ["a", None, "b"]}, {"x": None, "seen": None, "tags": []}, {"x": -1, "seen": 0, "tags": None}]
    nested = pa.table({
        "point": column(point, points),
        "points": column(pa.list_(point), [[], [None], points, points[::-1] + [None]]),
        "grid": column(pa.list_(pa.list_(pa.bool_())), [[], [[]], [None, [True, None]], [[False], [], [True] * 70]]),
        "prices": column(pa.map_(pa.string(), pa.decimal128(20, 2)), [[], [("a", Decimal("-1.50")), ("b", None)]]),
        "floats": column(pa.list_(pa.field("item", pa.float64(), nullable=False)), [[], [1.5, math.nan]]),
        "sizes": column(pa.list_(pa.string()), [["S"], ["L", None, "S"]]).cast(pa.list_(pa.dictionary(pa.int8(), pa.string()))),
    })
    pq.write_table(nested, HERE / "nested.parquet", data_page_size=60, write_batch_size=16)
    pq.write_table(nested.drop_columns("sizes"), HERE / "nested-v2.parquet", data_page_version="2.0", row_group_size=100,
                   use_dictionary=False, use_compliant_nested_type=False)


def describe(values):
    """Returns Quoll's name of the column's type, and each value as bytes or None."""
    kind = values.type
    if isinstance(kind, pa.UuidType):
        return "string", [v and str(v).encode() for v in values.to_pylist()]
    if isinstance(kind, pa.BaseExtensionType):
        return describe(values.cast(kind.storage_type))
    if pa.types.is_dictionary(kind):
        name, spelled = describe(values.cast(kind.value_type))
        order = list(dict.fromkeys(v for chunk in values.chunks for v in chunk.dictionary.to_pylist()))
        return f"category[{(' < ' if kind.ordered else ', ').join(order)}]" if name == "string" else name, spelled
    if pa.types.is_nested(kind):
        return describe_nested(values.combine_chunks())
    name, spell = str(kind).replace("tz=", "").replace("large_", "").replace("_view", ""), lambda v: str(int(v)).encode()
    if pa.types.is_floating(kind):
        name, values = "float64" if kind.bit_width == 64 else "float32", values.cast(pa.float64())
        spell = lambda v: None if math.isnan(v) else struct.pack(">d", v).hex().encode()
    elif pa.types.is_decimal(kind):
        name, spell = f"decimal({kind.precision},{kind.scale})", lambda v: format(v, "f").encode()
    elif pa.types.is_temporal(kind):
        name = "date" if pa.types.is_date(kind) else f"duration[{kind.unit}]" if pa.types.is_time(kind) else name
        values = values.cast(f"int{kind.bit_width}")
    elif name == "string":
        spell = str.encode
    elif "binary" in name:
        name, spell = "binary", bytes
    return name, [None if v is None else spell(v) for v in values.to_pylist()]


def describe_nested(values):
    def joined(parts):
        return b"[" + b"".join(b"- " if v is None else v.hex().encode() + b" " for v in parts) + b"]"

    kind, present = values.type, values.is_valid().to_pylist()
    if pa.types.is_struct(kind):
        fields = [describe(pa.chunked_array([field])) for field in values.flatten()]
        name = "struct<" + ", ".join(f"{f.name}: {inner}" for f, (inner, _) in zip(kind, fields)) + ">"
        return name, [joined(spelled[row] for _, spelled in fields) if has else None for row, has in enumerate(present)]
    (inner, spelled), ends = describe(pa.chunked_array([values.values])), values.offsets.to_pylist()
    return f"list<{inner}>", [joined(spelled[ends[row]:ends[row + 1]]) if has else None for row, has in enumerate(present)]


def record(folder, out):
    lines = []
    for path in sorted(folder.glob("*.parquet")):
        if path.name.startswith(("refused-", "periods", "int96_from_spark")):  # pyarrow lets far years overflow
            continue
        table = pq.ParquetFile(path, arrow_extensions_enabled=True).read()
        for name, values in zip(table.column_names, table.columns):
            kind, spelled = describe(values)
            text = "".join("-\n" if v is None else v.hex() + "\n" for v in spelled)
            lines.append(f"{path.name}\t{name}\t{kind}\t{hashlib.sha256(text.encode()).hexdigest()[:16]}\n")
    (HERE / out).write_text("".join(lines))


write()
record(HERE, "expected.tsv")
if len(sys.argv) > 1:
    record(Path(sys.argv[1]), "corpus.tsv")
