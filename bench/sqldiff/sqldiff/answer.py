"""Reads {"Tables": {name: query}, "Queries": [...]} from a file, saves the tables beside it, and prints DuckDB's answers."""
import json
import pathlib
import sys

import duckdb
import pyarrow.parquet

path = pathlib.Path(sys.argv[1])
work = json.loads(path.read_text())
db = duckdb.connect(config={"threads": 1})
db.execute("SET ieee_floating_point_ops = false")
if work["Plain"]:
    db.execute("PRAGMA disable_optimizer")
for name, query in work["Tables"].items():
    db.execute(f"CREATE TABLE {name} AS {query}")
    # Small row groups, so that filters skip some.
    pyarrow.parquet.write_table(db.table(name).to_arrow_table(), path.parent / f"{name}.parquet", row_group_size=5)
for query in work["Queries"]:
    try:
        rows = db.execute(query).fetchall()
        print(json.dumps({"Rows": [["NULL" if cell is None else str(cell) for cell in row] for row in rows]}))
    except duckdb.Error as error:
        print(json.dumps({"Error": str(error)}))
