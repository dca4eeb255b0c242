#!/usr/bin/env python3
"""Write a table shaped like the group-by one of the H2O.ai / DuckDB Labs db-benchmark."""

import argparse
from pathlib import Path

import numpy as np
import polars as pl


def label(values: np.ndarray, width: int = 0) -> pl.Series:
    return "id" + pl.Series(values).cast(pl.String).str.zfill(width)


def groupby_table(rng: np.random.Generator, rows: int, k: int, sparse: bool) -> pl.DataFrame:
    def draw(distinct: int) -> np.ndarray:
        return rng.integers(1, distinct + 1, rows)

    def key(distinct: int) -> np.ndarray:
        return rng.integers(1, 2**53, distinct + 1)[draw(distinct)] if sparse else draw(distinct)

    many = max(rows // k, 1)
    return pl.DataFrame({
        "id1": label(draw(k), 3), "id2": label(draw(k), 3), "id3": label(draw(many), 10),
        "id4": key(k), "id5": key(k), "id6": key(many),
        "v1": draw(5), "v2": draw(15), "v3": rng.uniform(0, 100, rows).round(6),
    })


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--rows", type=float, default=1e7)
    parser.add_argument("--k", type=int, default=100, help="distinct values of the small keys")
    parser.add_argument("--nulls", type=float, default=0, help="share of missing v1, v2, v3 in g")
    parser.add_argument("--sorted", action="store_true", help="order g by its keys")
    parser.add_argument("--sparse", action="store_true", help="spread integer keys over 2^53")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng, rows = np.random.default_rng(args.seed), int(args.rows)
    args.dir.mkdir(parents=True, exist_ok=True)
    g = groupby_table(rng, rows, args.k, args.sparse)
    for name in ("v1", "v2", "v3") if args.nulls else ():
        g = g.with_columns(pl.when(pl.Series(rng.random(rows) >= args.nulls)).then(name))
    if args.sorted:
        g = g.sort(g.columns[:6])
    g.write_csv(args.dir / "g.csv")
    g.write_parquet(args.dir / "g.parquet", compression="snappy")


if __name__ == "__main__":
    main()
