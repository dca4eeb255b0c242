#!/usr/bin/env python3
"""Write the TPC-H tables as Parquet, and the queries and their published answers: generate.py DIR SCALE.

It needs DuckDB 0.10.2, which has the generator built in.
"""

import sys
from pathlib import Path

import duckdb

folder, scale = Path(sys.argv[1]), float(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for number, text in duckdb.sql("FROM tpch_queries()").fetchall():
    (folder / f"q{number}.sql").write_text(text)
for number, text in duckdb.execute("SELECT query_nr, answer FROM tpch_answers() WHERE scale_factor = ?", [scale]).fetchall():
    (folder / f"q{number}.answer").write_text(text)
duckdb.sql(f"CALL dbgen(sf={scale})")
for (name,) in duckdb.sql("SHOW TABLES").fetchall():
    duckdb.table(name).write_parquet(str(folder / f"{name}.parquet"))
