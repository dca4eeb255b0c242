"""make ROWS FOLDER writes the two files. check FOLDER RESULT QUERY compares a result, row by row, with DuckDB's."""
import os
import sys

import duckdb

command, *args = sys.argv[1:]
if command == "make":
    rows, folder = int(args[0]), args[1]
    os.makedirs(folder, exist_ok=True)
    os.chdir(folder)
    duckdb.sql(f"""copy (select i as id, 'u' || lpad((hash(i, 1) % {8 * rows})::varchar, 11, '0') as account, hash(i, 2) % {rows} as item,
        'region ' || hash(i, 3) % 50 as region, nullif(hash(i, 4) % 100, 0) as qty, hash(i, 5) % 1000000 / 100 as price, md5(i::varchar) as note
        from range({rows}) t(i)) to 'sales.csv'""")
    duckdb.sql(f"""copy (select i * 7919 % {rows} as item, md5((-i)::varchar) as title, hash(i, 6) % 1000 as weight
        from range({rows // 2}) t(i)) to 'items.csv'""")
else:
    folder, result, query = args
    os.chdir(folder)
    ours = duckdb.sql(f"from '{result}'")
    theirs = duckdb.connect().sql(query)
    if ours.columns != theirs.columns:
        sys.exit(f"the columns are {ours.columns}, not {theirs.columns}")
    row = "hash(" + ", ".join(f'"{name}"::{kind}' for name, kind in zip(ours.columns, ours.types)) + ")"
    if "ORDER BY" in query.rpartition("FROM")[2]:  # and not just in a window
        row = f"hash({row}, row_number() over ())"
    digests = [rel.query("t", f"select count(*), sum(h) from (select {row} as h from t)").fetchone() for rel in (ours, theirs)]
    if digests[0] != digests[1]:
        sys.exit(f"the rows and their digest are {digests[0]}, not {digests[1]}")
    print(digests[0][0])
