#!/usr/bin/env python3
"""Record what pandas answers to the cases of NAME_test.go in NAME.jsonl: record.py [NAME]... (default all)."""

import ast
import datetime
import decimal
import io
import json
import re
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
CASE = re.compile(r"\b(?:(?:same|fails|refuses)\(\s*`([^`]*)`|differs\(\s*`([^`]*)`,\s*`([^`]*)`)")


def csv(text):
    """Columns called `at`, or whose names end in `_at`, are timestamps."""
    header = text.split("\n")[0].split(",")
    return pd.read_csv(io.StringIO(text), parse_dates=[c for c in header if re.search(r"(^|_)at$", c)], date_format="ISO8601")


def file(content):
    return io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content)


def run(code):
    """Run statements separated by semicolons, and return the value of the last."""
    names = {path.stem: csv(path.read_text()) for path in HERE.glob("*.csv") if path.stem in code}
    names |= dict(pd=pd, np=np, nan=np.nan, S=pd.Series, D=pd.DataFrame, csv=csv, file=file, ts=lambda *a: pd.to_datetime(list(a), format="ISO8601"))
    *statements, last = ast.parse(code).body
    exec(compile(ast.Module(statements, []), "case", "exec"), names)
    return eval(compile(ast.Expression(last.value), "case", "eval"), names)


def value(v):
    if isinstance(v, dict):
        return {name(k): value(x) for k, x in v.items()}
    if isinstance(v, (list, tuple, np.ndarray, pd.Index, pd.Series, pd.api.extensions.ExtensionArray)):
        return [value(x) for x in v]
    if pd.isna(v):
        return None
    if isinstance(v, pd.Period):
        v = v.start_time
    if isinstance(v, (datetime.date, np.datetime64)):
        v = pd.Timestamp(v)
        return f"{v:%Y-%m-%dT%H:%M:%S.%f}{v.nanosecond:03}{v:%z}".replace("+0000", "")
    if isinstance(v, (datetime.timedelta, np.timedelta64)):
        return f"{pd.Timedelta(v).as_unit('ns').value}ns"
    if isinstance(v, (pd.Interval, datetime.time)):
        return str(v)
    v = v.item() if isinstance(v, np.generic) else float(v) if isinstance(v, decimal.Decimal) else v
    return str(v) if v in (np.inf, -np.inf) else v


def name(label):
    """Column levels flatten with an underscore."""
    if isinstance(label, tuple):
        return "_".join(name(level) for level in label if level != "")
    return None if label is None else str(label)


def kind(t):
    if isinstance(t, pd.CategoricalDtype):
        return ("ordered " if t.ordered else "") + "category " + "|".join(map(str, t.categories))
    if isinstance(t, pd.DatetimeTZDtype):
        return f"timestamp {t.tz}"
    if isinstance(t, pd.PeriodDtype):
        return "timestamp"
    if isinstance(t, pd.StringDtype):
        return "string"
    return dict(b="bool", i="int", u="int", f="float", M="timestamp", m="duration").get(t.kind, "any")


def column(label, values):
    return dict(name=name(label), type=kind(values.dtype), values=value(values))


def answer(code):
    try:
        result = run(code)
    except (NameError, SyntaxError):
        if "query(" not in code and "eval(" not in code:
            raise
        return dict(error="NameError")
    except Exception as e:
        return dict(error=f"{type(e).__name__}: {str(e)[:100]}")
    if isinstance(result, (pd.Index, np.ndarray, pd.api.extensions.ExtensionArray)) and result.ndim == 1:
        result = pd.Series(result)
    if not isinstance(result, (pd.Series, pd.DataFrame)):
        return dict(value=value(result))
    columns = [(result.name, result)] if isinstance(result, pd.Series) else result.items()
    index = result.index
    return dict(
        labels=[column(index.names[i], index.get_level_values(i)) for i in range(index.nlevels)],
        columns=[column(label, values) for label, values in columns],
    )


assert pd.__version__.startswith("3."), "the answers must come from pandas 3"
warnings.simplefilter("ignore")
for family in sys.argv[1:] or [path.stem for path in HERE.glob("*.jsonl")]:
    source = (HERE.parent / f"{family}_test.go").read_text()
    cases = dict.fromkeys(code for match in CASE.findall(source) for code in match if code)
    lines = [json.dumps(dict(pandas=code, **answer(code)), ensure_ascii=False) + "\n" for code in cases]
    (HERE / f"{family}.jsonl").write_text("".join(lines))
