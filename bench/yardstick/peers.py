#!/usr/bin/env python3
"""Time one peer on the tables that generate.py wrote.

Prints a JSON line a query: the best of --runs wall times to a fully materialized
result, its rows, and the sum of its v1, v2, v3 columns, to check answers with.
Text keys are made categorical first (untimed), as db-benchmark's own solutions do.
Polars gets the better of its two engines.
With --answers, Polars also writes each answer in full (untimed), in the order that pandas gives.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

VALUES = ("v1", "v2", "v3")
KEYS = ["id1", "id2", "id3", "id4", "id5", "id6"]
SQL = dict(line.split("\t") for line in (Path(__file__).parent / "queries.tsv").read_text().splitlines())
Queries = dict[str, Callable[[], Any]]
Summary = Callable[[Any], tuple[int, float]]


def polars_peer(folder: Path, tables: list[str]) -> tuple[Queries, Summary]:
    import polars as pl

    c = pl.col
    t = {n: pl.read_csv(folder / f"{n}.csv").cast({pl.String: pl.Categorical}).rechunk().lazy() for n in tables}
    plans = {
        "seed": lambda: t["g"].filter(c("v1") > 2).group_by("id1").agg(c("v1").sum()).sort("v1"),
        "g1": lambda: t["g"].group_by("id1").agg(c("v1").sum()),
        "g2": lambda: t["g"].group_by("id1", "id2").agg(c("v1").sum()),
        "g3": lambda: t["g"].group_by("id3").agg(c("v1").sum(), c("v3").mean()),
        "g4": lambda: t["g"].group_by("id4").agg(c(*VALUES).mean()),
        "g5": lambda: t["g"].group_by("id6").agg(c(*VALUES).sum()),
        "g6": lambda: t["g"].group_by("id4", "id5").agg(v1=c("v3").median(), v2=c("v3").std()),
        "g7": lambda: t["g"].group_by("id3").agg(c("v1").max() - c("v2").min()),
        "g8": lambda: t["g"].drop_nulls("v3").group_by("id6").agg(c("v3").top_k(2)).explode("v3", empty_as_null=False),
        "g9": lambda: t["g"].group_by("id2", "id4").agg(v1=pl.corr("v1", "v2") ** 2),
        "g10": lambda: t["g"].group_by(KEYS).agg(c("v3").sum(), v1=pl.len()),
        "filter": lambda: t["g"].filter(c("v3") > 50, c("v1") < 4),
        "sort": lambda: t["g"].sort("v3"),
        "sort2": lambda: t["g"].sort("id3", "v2", descending=[False, True]),
        "j1": lambda: t["x"].join(t["small"], on="id1"),
        "j2": lambda: t["x"].join(t["medium"], on="id2"),
        "j3": lambda: t["x"].join(t["medium"], on="id2", how="left"),
        "j4": lambda: t["x"].join(t["medium"], on="id5"),
        "j5": lambda: t["x"].join(t["big"], on="id3"),
    }
    queries: Queries = {
        f"{name}/{engine}": lambda plan=plan, engine=engine: plan().collect(engine=engine)
        for name, plan in plans.items() for engine in ("in-memory", "streaming")
    }
    queries["csv"] = lambda: pl.read_csv(folder / "g.csv")
    queries["parquet"] = lambda: pl.read_parquet(folder / "g.parquet")
    return queries, lambda r: (r.height, sum(r[v].cast(pl.Float64).fill_nan(None).sum() for v in VALUES if v in r))


def duckdb_peer(folder: Path, tables: list[str]) -> tuple[Queries, Summary]:
    import duckdb

    db = duckdb.connect()
    enums = {"g": ["id1", "id2"], "x": ["id4", "id5"], "small": ["id4"], "medium": ["id4", "id5"], "big": ["id4", "id5"]}
    for name in tables:
        db.execute(f"CREATE TABLE {name} AS FROM read_csv(?)", [str(folder / f"{name}.csv")])
    for column in sorted({column for name in tables for column in enums[name]}):
        holders = [name for name in tables if column in enums[name]]
        values = " UNION ".join(f"SELECT DISTINCT {column} FROM {name}" for name in holders)
        db.execute(f"CREATE TYPE {column}_t AS ENUM ({values} ORDER BY 1)")
        for name in holders:
            db.execute(f"ALTER TABLE {name} ALTER {column} TYPE {column}_t")

    def summary(_: Any) -> tuple[int, float]:
        total = " + ".join(
            f"coalesce(sum({v}) FILTER (NOT isnan({v}::DOUBLE)), 0)" for v in VALUES if v in db.table("answer").columns
        )
        rows, check = db.sql(f"SELECT count(*), {total} FROM answer").fetchall()[0]
        db.execute("DROP TABLE answer")
        return rows, check

    texts = SQL | {"csv": f"FROM '{folder / 'g.csv'}'", "parquet": f"FROM '{folder / 'g.parquet'}'"}
    return {name: lambda q=q: db.execute(f"CREATE TABLE answer AS {q}") for name, q in texts.items()}, summary


def pandas_peer(folder: Path, tables: list[str]) -> tuple[Queries, Summary]:
    import pandas as pd

    def load(name: str) -> Any:
        table = pd.read_csv(folder / f"{name}.csv", engine="pyarrow")
        return table.astype({c: "category" for c in table.select_dtypes("str")})

    t = {name: load(name) for name in tables}

    def by(*keys: str) -> Any:
        return t["g"].groupby(list(keys), sort=False, as_index=False)

    queries: Queries = {
        "seed": lambda: t["g"].loc[t["g"].v1 > 2, ["id1", "v1"]].groupby("id1").sum().reset_index().sort_values("v1"),
        "g1": lambda: by("id1").agg({"v1": "sum"}),
        "g2": lambda: by("id1", "id2").agg({"v1": "sum"}),
        "g3": lambda: by("id3").agg({"v1": "sum", "v3": "mean"}),
        "g4": lambda: by("id4").agg(dict.fromkeys(VALUES, "mean")),
        "g5": lambda: by("id6").agg(dict.fromkeys(VALUES, "sum")),
        "g6": lambda: by("id4", "id5").agg(v1=("v3", "median"), v2=("v3", "std")),
        "g7": lambda: by("id3").agg(a=("v1", "max"), b=("v2", "min")).eval("v1 = a - b"),
        "g8": lambda: t["g"][["id6", "v3"]].dropna().sort_values("v3", ascending=False).groupby("id6", sort=False).head(2),
        "g9": lambda: (t["g"].groupby(["id2", "id4"])[["v1", "v2"]].corr().xs("v2", level=2)[["v1"]]) ** 2,
        "g10": lambda: by(*KEYS).agg(v3=("v3", "sum"), v1=("v3", "size")),
        "filter": lambda: t["g"][(t["g"].v3 > 50) & (t["g"].v1 < 4)],
        "sort": lambda: t["g"].sort_values("v3"),
        "sort2": lambda: t["g"].sort_values(["id3", "v2"], ascending=[True, False]),
        "j1": lambda: t["x"].merge(t["small"], on="id1"),
        "j2": lambda: t["x"].merge(t["medium"], on="id2"),
        "j3": lambda: t["x"].merge(t["medium"], on="id2", how="left"),
        "j4": lambda: t["x"].merge(t["medium"], on="id5"),
        "j5": lambda: t["x"].merge(t["big"], on="id3"),
        "csv": lambda: pd.read_csv(folder / "g.csv", engine="pyarrow"),
        "parquet": lambda: pd.read_parquet(folder / "g.parquet"),
    }
    return queries, lambda r: (len(r), sum(r[v].sum() for v in VALUES if v in r))


def write_answer(name: str, queries: Queries, data: Path, folder: Path) -> None:
    import polars as pl

    # A sort's own answer leaves ties in any order, so it is sorted again from the file's.
    source = "csv" if name.startswith("sort") else name
    answer = queries.get(source, queries.get(f"{source}/in-memory"))().cast({pl.Categorical: pl.String})
    keys = [key for key in KEYS if key in answer.columns] if name.startswith("g") else []
    if name.startswith("j"):  # x's rows have distinct values of id3
        answer = pl.read_csv(data / "x.csv", columns=["id3"]).join(answer, on="id3", maintain_order="left").select(answer.columns)
    by = {"seed": ["v1", "id1"], "g8": ["id6", -pl.col("v3")], "sort": ["v3"], "sort2": ["id3", -pl.col("v2")]}.get(name, keys)
    if by:
        answer = answer.sort(by, maintain_order=True, nulls_last=True)
    folder.mkdir(exist_ok=True)
    answer.write_parquet(folder / f"{name}.parquet", compression="snappy")


PEERS = {"polars": polars_peer, "duckdb": duckdb_peer, "pandas": pandas_peer}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--only", default=",".join([*SQL, "csv", "parquet"]), help="query names, comma separated")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--answers", type=Path, help="folder for Polars' answers")
    parser.add_argument("--weigh", metavar="ENGINE", help="run one query once with this engine of Polars, and print the peak memory")
    parser.add_argument("--tables", default="", help="the tables to load for that")
    args = parser.parse_args()

    if args.weigh:
        queries, _ = polars_peer(args.dir, [name for name in args.tables.split(",") if name])
        queries.get(args.only, queries.get(f"{args.only}/{args.weigh}"))()
        print(1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
        return
    wanted = args.only.split(",")
    tables = ["x", "small", "medium", "big"] if any(n.startswith("j") for n in wanted) else []
    tables += ["g"] if any(n in SQL and not n.startswith("j") for n in wanted) else []
    queries, summary = PEERS[args.peer](args.dir, tables)
    for name in wanted:
        times = []
        for run in [q for key, q in queries.items() if key.split("/")[0] == name] * args.runs:
            start = time.perf_counter()
            result = run()
            times.append(time.perf_counter() - start)
            rows, check = summary(result)
            del result
        if not times:
            continue
        row = {"peer": args.peer, "query": name, "seconds": min(times), "rows": rows, "check": float(check)}
        print(json.dumps(row), flush=True)
    for name in wanted if args.answers and args.peer == "polars" else []:
        write_answer(name, queries, args.dir, args.answers)


if __name__ == "__main__":
    main()
