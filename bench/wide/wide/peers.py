"""Times one peer, and compares its answers with Quoll's: peers.py PEER DATA ANSWERS RUNS. The folder of answers has the work in rows.json."""
import glob
import json
import math
import os
import re
import subprocess
import sys
import time

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from polars.testing import assert_frame_equal

peer, data, answers, runs = sys.argv[1:]
os.chdir(data)
scope = {"pl": pl, "pd": pd, "np": np, "math": math, "c": pl.col}
db = duckdb.connect()
for path in glob.glob("*.parquet"):
    name = path.removesuffix(".parquet")
    if peer == "duckdb":
        db.execute(f"CREATE TABLE {name} AS FROM '{path}'")
    else:
        scope[name] = pl.read_parquet(path).rechunk() if peer == "polars" else pd.read_parquet(path)


def prepared(row):
    """Returns a function that does the row's work once. It may write to the path that it is given."""
    code = row["Peers"][peer]
    if row["Command"]:
        program = "import duckdb, sys; duckdb.execute(sys.argv[1])"
        return lambda out: subprocess.run([sys.executable, "-c", program, f"COPY ({code}) TO '{out}'"], check=True) and None
    if peer == "duckdb" and row["Writes"]:
        return lambda out: db.execute(f"COPY ({code}) TO '{out}'") and None
    if peer == "duckdb":
        return lambda out: db.execute(code).to_arrow_table()
    *untimed, timed = code.split("; ")
    names = dict(scope)
    exec("\n".join(untimed), names)
    return eval("lambda out: " + timed, names)


def as_polars(answer, out):
    match answer:
        case None:
            return {"csv": pl.read_csv, "jsonl": pl.read_ndjson, "parquet": pl.read_parquet, "arrow": pl.read_ipc}[out.rsplit(".")[-1]](out)
        case pd.Series() | pd.DataFrame():
            table = pd.DataFrame(answer).rename(columns=str)
            return pl.from_pandas(table.reset_index(drop=table.index.names == [None]))
        case pa.Table():
            return pl.from_arrow(answer)
        case pl.DataFrame() | pl.Series() | list():
            return pl.DataFrame(answer)
    return pl.DataFrame({"value": [answer]})


def difference(theirs, row):
    """Says how an answer differs from Quoll's. Columns are matched by place, and their types may differ in width."""
    ours = pl.read_parquet(f"{answers}/{row['Name']}.parquet").with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
    if ours.shape != theirs.shape:
        return f"shape {theirs.shape}, not {ours.shape}"
    try:
        theirs.columns = ours.columns
        theirs = theirs.cast(ours.schema)
        if row["AnyOrder"] or peer == "duckdb" and not re.search(r"ORDER BY [^()]*$", row["Peers"][peer]):
            exact_first = sorted(ours.columns, key=lambda name: ours[name].dtype.is_float())
            ours, theirs = ours.sort(exact_first), theirs.sort(exact_first)
        assert_frame_equal(ours, theirs, rel_tol=1e-7, abs_tol=1e-7)
    except (AssertionError, pl.exceptions.PolarsError) as error:
        return str(error).splitlines()[0]
    return ""


def peak():
    with open("/proc/self/status") as status:
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])


with open(f"{answers}/rows.json") as listing:
    rows = [row for row in json.load(listing) if peer in row["Peers"]]
for row in rows:
    work, best, used = prepared(row), math.inf, 0
    out = f"{answers}/written.{row['Writes']}"
    for run in range(int(runs)):
        answer = None
        if os.path.exists(out):
            os.remove(out)
        if measuring := run == 0 and sys.platform == "linux" and not row["Command"]:
            with open("/proc/self/clear_refs", "w") as reset:
                reset.write("5")
        start = time.perf_counter()
        answer = work(out)
        best = min(best, time.perf_counter() - start)
        used = peak() if measuring else used
    differs = difference(as_polars(answer, out), row)
    print(json.dumps({"Peer": peer, "Query": row["Name"], "Seconds": best, "Peak": used, "Differs": differs}), flush=True)
