#!/usr/bin/env python3
"""Rewrite pandas.txt with what pandas prints for each of its ">>>" lines. Run it in this folder."""

from pathlib import Path

import numpy as np
import pandas as pd

path = Path("pandas.txt")
df = pd.read_csv("sales.csv", parse_dates=["at"])
n = pd.DataFrame({"n": range(100)})
options = ("display.max_columns", 20, "display.width", 10_000, "display.unicode.east_asian_width", True)
with pd.option_context(*options), np.errstate(all="ignore"):
    cases = [line[4:] for line in path.read_text().splitlines() if line.startswith(">>> ")]
    answers = [repr(eval(case, {"df": df, "n": n, "np": np, "pd": pd})) for case in cases]
path.write_text(f"pandas {pd.__version__}\n" + "".join(f">>> {c}\n{a}\n" for c, a in zip(cases, answers)))
