#!/usr/bin/env python3
"""Time queries in hand-written Spark SQL or in pyspark.pandas: peers.py PEER ADDRESS FOLDER QUERY,QUERY RUNS."""

import json
import sys
import time
import warnings

from pyspark.sql import SparkSession

peer, address, folder, queries, runs = sys.argv[1:]
warnings.simplefilter("ignore")
spark = SparkSession.builder.remote(address).getOrCreate()
tables = {name: spark.read.parquet(f"{folder}/{name}.parquet") for name in ("g", "x", "medium")}

if peer == "sql":
    for name, table in tables.items():
        table.createOrReplaceTempView(name)
    texts = {
        "seed": "SELECT id1, sum(v1) AS v1 FROM g WHERE v1 > 2 GROUP BY id1 ORDER BY v1",
        "g3": "SELECT id3, sum(v1) AS v1, avg(v3) AS v3 FROM g GROUP BY id3 ORDER BY id3",
        "j2": "SELECT x.*, r.id1 AS id1_r, r.id4 AS id4_r, r.id5 AS id5_r, r.v2 FROM x JOIN medium r ON x.id2 = r.id2",
        "sort": "SELECT * FROM g ORDER BY v3",
    }
    builders = {name: lambda answer=spark.sql(text): answer for name, text in texts.items()}
    collect, rows = lambda df: df.toArrow(), lambda df: df
else:
    import pyspark.pandas as ps

    ps.set_option("compute.fail_on_ansi_mode", False)
    g, x, medium = (table.pandas_api() for table in tables.values())
    builders = {
        "seed": lambda: g[g.v1 > 2].groupby("id1").v1.sum().sort_index().reset_index().sort_values("v1"),
        "g3": lambda: g.groupby("id3").agg({"v1": "sum", "v3": "mean"}).sort_index(),
        "j2": lambda: x.merge(medium, on="id2", suffixes=("", "_right")),
        "sort": lambda: g.sort_values("v3"),
    }
    collect, rows = lambda df: df.to_pandas(), lambda df: df.to_spark()

for query in queries.split(","):
    build, best = builders[query], float("inf")
    for _ in range(int(runs)):
        start = time.perf_counter()
        if query in ("j2", "sort"):
            rows(build()).write.format("noop").mode("overwrite").save()
        else:
            collect(build())
        best = min(best, time.perf_counter() - start)
    print(f"  {query}: {best:.2f} s", file=sys.stderr)
    count, total = rows(build()).selectExpr("count(1)", "double(sum(v1))").first()
    print(json.dumps({"peer": peer, "query": query, "seconds": best, "rows": count, "check": total}))
spark.stop()
