"""Writes the wide benchmark's tables: generate.py FOLDER ROWS SEED KEYS NULLS SKEW PADDING EXTRA_COLUMNS."""
import os
import sys

import numpy as np
import polars as pl

folder = sys.argv[1]
rows, seed, keys, nulls, skew, padding, extra = (kind(arg) for kind, arg in zip((int, int, int, float, float, int, int), sys.argv[2:]))
rng = np.random.default_rng(seed)
words = pl.Series(["".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), rng.integers(3, 9))) for _ in range(max(keys, 5000))])
start = np.datetime64("2021-01-01", "us")


def draw_keys(n):
    weights = np.arange(1, keys + 1, dtype=float) ** -skew
    return rng.choice(keys, n, p=weights / weights.sum())


def word():
    return pl.lit(words.gather(rng.integers(0, len(words), rows)))


def digits(below):
    return pl.lit(pl.Series(rng.integers(0, below, rows))).cast(pl.String)


def rising(n):
    """Distinct times, ten seconds apart on average."""
    return start + np.cumsum(rng.integers(1, 20_000_000 * rows // n, n)).astype("timedelta64[us]")


filler = " so on" * (padding // 6)
t = pl.DataFrame({
    "id": np.arange(rows), "shuffled": rng.permutation(rows), "k": draw_keys(rows), "n": rng.integers(0, 1000, rows),
    "x": rng.normal(50, 20, rows), "y": rng.uniform(1, 100, rows), "at": rising(rows),
    "day": start + (rng.integers(0, 10**8, rows) * 10**6).astype("timedelta64[us]"),
    "city": words.gather(draw_keys(rows)).str.to_titlecase() + " Town" + filler,
} | {f"w{i}": rng.random(rows) for i in range(extra)}).with_columns(
    note=pl.concat_str(pl.lit(" "), word().str.to_titlecase(), pl.lit(filler + " "), word(), pl.lit(" #"), digits(10**5), pl.lit(" "), word(), pl.lit("@mail.org ")),
    code=pl.lit("c-") + digits(10 * rows), amount=digits(10**7), stamp=pl.col("day").dt.strftime("%Y-%m-%d %H:%M:%S"),
).with_columns(pl.when(pl.lit(pl.Series(rng.random(rows) >= nulls))).then(name).alias(name) for name in "x y day city note code amount stamp".split())

os.makedirs(folder, exist_ok=True)
tables = {
    "t": t,
    "quotes": pl.DataFrame({"at": rising(rows // 2), "k": draw_keys(rows // 2), "price": rng.random(rows // 2)}),
    "sizes": pl.DataFrame({"k": np.arange(keys), "size": rng.random(keys)}),
    "owners": t.select(pl.col("code").drop_nulls().unique(maintain_order=True)).reverse().with_row_index("owner").cast({"owner": pl.Int64}),
    "cells": t.select(row=pl.col("shuffled") // 10, col=pl.col("shuffled") % 10, x="x"),
    "gaps": t.select(x=pl.when(pl.col("n") % 5 > 0).then("x")),
    "plain": t.select("id", "k", "x", "city", "code"),
}
for name, table in tables.items():
    table.write_parquet(f"{folder}/{name}.parquet")
plain = tables["plain"]
plain.write_csv(f"{folder}/plain.csv")
plain.write_ndjson(f"{folder}/plain.jsonl")
plain.write_ipc(f"{folder}/plain.arrow", compat_level=pl.CompatLevel.oldest())
plain.head(min(rows // 50, 20_000)).to_pandas().to_excel(f"{folder}/plain.xlsx", index=False)
