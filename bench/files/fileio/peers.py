#!/usr/bin/env python3
"""Time one peer at reading and writing files, or check a file that Quoll wrote.

    peers.py polars|duckdb DATA OUT RUNS QUERY...    a query is read-TABLE.EXTENSION or write-TABLE.EXTENSION
    peers.py check DATA TABLE FILE

Each peer reads with its defaults, which guess types from the first rows, and writes a table that it has in memory.
"""

import json
import sys
import time
from pathlib import Path

import polars as pl

READERS = {".csv": pl.read_csv, ".jsonl": pl.read_ndjson, ".parquet": pl.read_parquet}
WRITERS = {".csv": pl.DataFrame.write_csv, ".jsonl": pl.DataFrame.write_ndjson, ".parquet": pl.DataFrame.write_parquet}


def polars_job(source: Path, target: Path | None):
    if target is None:
        return lambda: READERS[source.suffix](source), lambda: None
    table = pl.read_parquet(source.with_suffix(".parquet"))
    return lambda: WRITERS[target.suffix](table, target), target.unlink


def duckdb_job(source: Path, target: Path | None):
    import duckdb

    db = duckdb.connect()
    db.execute("SET enable_progress_bar = false")
    if target is None:
        return lambda: db.execute(f"CREATE TABLE t AS FROM '{source}'"), lambda: db.execute("DROP TABLE t")
    db.execute(f"CREATE TABLE t AS FROM '{source.with_suffix('.parquet')}'")
    kind = {".jsonl": "json"}.get(target.suffix, target.suffix[1:])
    return lambda: db.execute(f"COPY t TO '{target}' (FORMAT {kind})"), target.unlink


def main(peer: str, data: str, *rest: str) -> None:
    if peer == "check":
        table, written = rest[0], Path(rest[1])
        if not READERS[written.suffix](written).equals(pl.read_parquet(Path(data) / f"{table}.parquet")):
            sys.exit(f"{written} differs from {table}")
        return
    out, runs, *queries = rest
    for query in queries:
        verb, name = query.split("-")
        run, undo = {"polars": polars_job, "duckdb": duckdb_job}[peer](Path(data) / name, Path(out) / name if verb == "write" else None)
        times = []
        for _ in range(int(runs)):
            start = time.perf_counter()
            result = run()
            times.append(time.perf_counter() - start)
            del result
            undo()
        print(json.dumps({"peer": peer, "query": query, "seconds": min(times)}), flush=True)


main(*sys.argv[1:])
