"""Print the usable rows of a salary survey as CSV: cleaning.py [FILE]. It recorded expected.csv."""

import sys

import pandas as pd

path = sys.argv[1] if len(sys.argv) > 1 else "examples/cleaning/survey.csv"
df = pd.read_csv(path)[["area_title", "occ_title", "tot_emp", "h_mean", "a_mean"]]
df = df.dropna().drop_duplicates()
withheld = df.select_dtypes("str").isin(["*", "**", "#"]).any(axis=1)
df = df[~withheld]
df = df[df.area_title.str.contains(r", (?:CA|OR|WA)\b")]
df = df.astype({"tot_emp": int, "h_mean": float, "a_mean": int})
df.to_csv(sys.stdout, index=False)
