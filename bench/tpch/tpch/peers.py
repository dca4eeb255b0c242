#!/usr/bin/env python3
"""Time one peer on the Parquet files that generate.py wrote.

Prints a JSON line a query: the best of --runs wall times from the files to a result in memory, and its rows.
Polars gets the better of its two engines. It runs the SQL, but for the queries that
it refuses or plans badly, which are written here with its lazy API.
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from datetime import date
from pathlib import Path

Runs = Callable[[str, str], list[Callable[[], int]]]


def duckdb_peer(folder: Path) -> Runs:
    import duckdb

    db = duckdb.connect()
    for path in folder.glob("*.parquet"):
        db.read_parquet(str(path)).create_view(path.stem)
    return lambda _, text: [lambda: db.sql(text).to_arrow_table().num_rows]


def polars_peer(folder: Path) -> Runs:
    import polars as pl

    c = pl.col
    volume, year = c("l_extendedprice") * (1 - c("l_discount")), c("o_orderdate").dt.year().alias("o_year")

    def scan(name: str) -> pl.LazyFrame:
        return pl.scan_parquet(folder / f"{name}.parquet")

    def chain(first: pl.LazyFrame, *steps: tuple[str, pl.LazyFrame, str]) -> pl.LazyFrame:
        for left, table, right in steps:
            first = first.join(table, left_on=left.split(), right_on=right.split())
        return first

    def nations(region: str) -> pl.LazyFrame:
        return chain(scan("nation"), ("n_regionkey", scan("region").filter(c("r_name") == region), "r_regionkey"))

    def q2() -> pl.LazyFrame:
        offers = chain(
            scan("part").filter(c("p_size") == 15, c("p_type").str.ends_with("BRASS")),
            ("p_partkey", scan("partsupp"), "ps_partkey"),
            ("ps_suppkey", scan("supplier"), "s_suppkey"),
            ("s_nationkey", nations("EUROPE"), "n_nationkey"),
        )
        return (
            offers.filter(c("ps_supplycost") == c("ps_supplycost").min().over("p_partkey"))
            .select("s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
            .sort(-c("s_acctbal"), "n_name", "s_name", "p_partkey").head(100)
        )

    def q8() -> pl.LazyFrame:
        sales = chain(
            scan("part").filter(c("p_type") == "ECONOMY ANODIZED STEEL"),
            ("p_partkey", scan("lineitem"), "l_partkey"),
            ("l_orderkey", scan("orders").filter(c("o_orderdate").is_between(date(1995, 1, 1), date(1996, 12, 31))), "o_orderkey"),
            ("o_custkey", scan("customer"), "c_custkey"),
            ("c_nationkey", nations("AMERICA").select("n_nationkey"), "n_nationkey"),
            ("l_suppkey", scan("supplier"), "s_suppkey"),
            ("s_nationkey", scan("nation"), "n_nationkey"),
        )
        share = pl.when(c("n_name") == "BRAZIL").then(volume).otherwise(0).sum() / volume.sum()
        return sales.group_by(year).agg(mkt_share=share).sort("o_year")

    def q9() -> pl.LazyFrame:
        sales = chain(
            scan("part").filter(c("p_name").str.contains("green", literal=True)),
            ("p_partkey", scan("partsupp"), "ps_partkey"),
            ("ps_suppkey", scan("supplier"), "s_suppkey"),
            ("s_nationkey", scan("nation"), "n_nationkey"),
            ("p_partkey ps_suppkey", scan("lineitem"), "l_partkey l_suppkey"),
            ("l_orderkey", scan("orders"), "o_orderkey"),
        )
        profit = (volume - c("ps_supplycost") * c("l_quantity")).sum()
        return sales.group_by("n_name", year).agg(sum_profit=profit).sort("n_name", -c("o_year"))

    def q13() -> pl.LazyFrame:
        orders = scan("orders").filter(~c("o_comment").str.contains("special.*requests"))
        counts = scan("customer").join(orders, left_on="c_custkey", right_on="o_custkey", how="left")
        counts = counts.group_by("c_custkey").agg(c_count=c("o_orderkey").count())
        return counts.group_by("c_count").len("custdist").sort("custdist", "c_count", descending=True)

    def q17() -> pl.LazyFrame:
        parts = scan("part").filter(c("p_brand") == "Brand#23", c("p_container") == "MED BOX")
        sales = chain(parts, ("p_partkey", scan("lineitem"), "l_partkey"))
        few = sales.filter(c("l_quantity") < 0.2 * c("l_quantity").mean().over("p_partkey"))
        return few.select(avg_yearly=c("l_extendedprice").sum() / 7.0)

    def q18() -> pl.LazyFrame:
        large = scan("lineitem").group_by("l_orderkey").agg(c("l_quantity").sum()).filter(c("l_quantity") > 300)
        orders = chain(scan("orders"), ("o_orderkey", large, "l_orderkey"), ("o_custkey", scan("customer"), "c_custkey"))
        orders = orders.select("c_name", "o_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "l_quantity")
        return orders.sort(-c("o_totalprice"), "o_orderdate").head(100)

    def q20() -> pl.LazyFrame:
        parts = scan("part").filter(c("p_name").str.starts_with("forest"))
        shipped = (
            scan("lineitem").filter(c("l_shipdate").is_between(date(1994, 1, 1), date(1995, 1, 1), closed="left"))
            .join(parts, left_on="l_partkey", right_on="p_partkey", how="semi")
            .group_by("l_partkey", "l_suppkey").agg(c("l_quantity").sum())
        )
        excess = chain(scan("partsupp"), ("ps_partkey ps_suppkey", shipped, "l_partkey l_suppkey")).filter(c("ps_availqty") > 0.5 * c("l_quantity"))
        canadian = chain(scan("supplier"), ("s_nationkey", scan("nation").filter(c("n_name") == "CANADA"), "n_nationkey"))
        return canadian.join(excess, left_on="s_suppkey", right_on="ps_suppkey", how="semi").select("s_name", "s_address").sort("s_name")

    def q21() -> pl.LazyFrame:
        late, supplier = c("l_receiptdate") > c("l_commitdate"), c("l_suppkey")
        waits = chain(
            scan("supplier"),
            ("s_nationkey", scan("nation").filter(c("n_name") == "SAUDI ARABIA"), "n_nationkey"),
            ("s_suppkey", scan("lineitem").filter(late), "l_suppkey"),
            ("l_orderkey", scan("orders").filter(c("o_orderstatus") == "F"), "o_orderkey"),
        ).select("s_name", "l_orderkey")
        alone = (
            scan("lineitem").join(waits, on="l_orderkey", how="semi").group_by("l_orderkey")
            .agg(all=supplier.n_unique(), late=supplier.filter(late).n_unique()).filter(c("all") > 1, c("late") == 1)
        )
        counts = waits.join(alone, on="l_orderkey", how="semi").group_by("s_name").len("numwait")
        return counts.sort("numwait", "s_name", descending=[True, False]).head(100)

    def runs(name: str, text: str) -> list[Callable[[], int]]:
        def sql() -> pl.LazyFrame:
            return pl.SQLContext({path.stem: scan(path.stem) for path in folder.glob("*.parquet") if path.stem in text}).execute(text)

        plan = {"q2": q2, "q8": q8, "q9": q9, "q13": q13, "q17": q17, "q18": q18, "q20": q20, "q21": q21}.get(name, sql)
        return [lambda engine=engine: plan().collect(engine=engine).height for engine in ("in-memory", "streaming")]

    return runs


PEERS = {"polars": polars_peer, "duckdb": duckdb_peer}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--only", required=True, help="query names, comma separated")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    warnings.simplefilter("ignore", DeprecationWarning)
    runs = PEERS[args.peer](args.dir)
    for name in args.only.split(","):
        times = []
        for run in runs(name, (args.dir / f"{name}.sql").read_text()) * args.runs:
            start = time.perf_counter()
            rows = run()
            times.append(time.perf_counter() - start)
        print(json.dumps({"peer": args.peer, "query": name, "seconds": min(times), "rows": rows}), flush=True)


if __name__ == "__main__":
    main()
