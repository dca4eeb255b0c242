#!/usr/bin/env python3
"""Write each table as Parquet, which counts as the truth, and in each text format that can hold it: generate.py FOLDER ROWS SEED."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

folder, rows, random = Path(sys.argv[1]), int(sys.argv[2]), np.random.default_rng(int(sys.argv[3]))
WORDS = pl.Series(
    ["".join(random.choice(list("abcdefghijklmnopqrstuvwxyz"), size)) for size in random.integers(2, 10, 5000)]
    + ['"quoted"', "well,", "so,", "line\nbreak", "café", "5\" disk", "naïve", "a\\b"] * 60
)


def gaps(values):
    """Make one value in twenty missing."""
    values = pl.Series(values)
    return values.scatter(np.flatnonzero(random.random(len(values)) < 0.05), None)


def keys(distinct):
    return "id" + pl.Series(random.integers(0, distinct, rows)).cast(pl.String)


def lists(values, longest):
    """Deal values(n) into lists of up to longest."""
    owners = np.repeat(np.arange(rows), random.integers(1, longest + 1, rows))
    return pl.DataFrame({"owner": owners, "v": values(len(owners))}).group_by("owner", maintain_order=True).agg("v")["v"]


def words(longest):
    return lists(lambda n: WORDS.gather(random.integers(0, len(WORDS), n)), longest)


tables = {
    "keys": pl.DataFrame({
        "id1": keys(100), "id2": gaps(keys(100)), "id3": keys(rows // 100 + 1),
        "id4": random.integers(0, 100, rows), "id5": gaps(random.integers(0, rows, rows)),
        "v1": random.integers(1, 6, rows), "v2": gaps(random.integers(1, 16, rows)), "v3": gaps(random.uniform(0, 100, rows).round(6)),
    }),
    "notes": pl.DataFrame({
        "id": np.arange(rows) * 7919, "author": keys(rows), "note": gaps("re: " + words(24).list.join(" ")),
        "done": gaps(random.random(rows) < 0.5), "v1": gaps(random.normal(0, 1000, rows)),
    }),
    "nested": pl.DataFrame({
        "v1": random.integers(0, 1000, rows), "tags": words(4), "sizes": lists(lambda n: random.integers(0, 10000, n), 6),
        "place": pl.DataFrame({"city": gaps(keys(1000)), "lat": random.uniform(-90, 90, rows).round(5)}).to_struct(),
    }),
}
folder.mkdir(parents=True, exist_ok=True)
for name, table in tables.items():
    table.write_parquet(folder / f"{name}.parquet")
    table.write_ndjson(folder / f"{name}.jsonl")
    if name != "nested":
        table.write_csv(folder / f"{name}.csv")
