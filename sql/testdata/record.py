"""Rewrites the answers in the other .sql files here with DuckDB's: python record.py

A case is a statement and then its rows, each after "--= ". A line "-- duckdb: ..." gives DuckDB another spelling.
"""
import csv
import io
import pathlib
import re

import duckdb
import pyarrow.parquet

here = pathlib.Path(__file__).parent
pyarrow.parquet.write_table(pyarrow.table({"n": list(range(0, 30, 5))}), here / "parts.parquet", row_group_size=2)
db = duckdb.connect()
db.execute("SET ieee_floating_point_ops = false; SET TimeZone = 'UTC'")
db.execute((here / "tables.sql").read_text())
for path in here.glob("*.sql"):
    if path.name == "tables.sql":
        continue
    cases = []
    for case in path.read_text().strip().split("\n\n"):
        statement = "".join(line for line in (case + "\n").splitlines(True) if not line.startswith("--="))
        other = re.search(r"^-- duckdb: (.*)", statement, re.M)
        rows = db.execute(other[1] if other else statement).fetchall()
        if not re.search(r"ORDER BY[^()]*\Z", statement):
            rows.sort(key=str)
        for row in rows:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerow("NULL" if cell is None else cell for cell in row)
            statement += "--= " + text.getvalue()
        cases.append(statement)
    path.write_text("\n".join(cases))
