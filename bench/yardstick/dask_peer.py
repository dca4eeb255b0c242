"""Times Dask on two one-thread worker processes on loopback. Inputs and answers stay on them."""

import argparse
import json
import time
from pathlib import Path

import dask.dataframe as dd
from distributed import Client, LocalCluster, wait

ENOUGH_SECONDS = 12  # after which a query gets no further run


def kept(frame):
    frame = frame.persist()
    wait(frame)
    return frame


def queries(folder):
    """Yields each query's name and plan. The tables of the joins take the place of the first."""
    g = kept(kept(dd.read_csv(folder / "g.csv")).categorize(["id1", "id2"]))
    yield "seed", lambda: g[g.v1 > 2].groupby("id1", observed=True).v1.sum().reset_index().sort_values("v1")
    yield "g1", lambda: g.groupby("id1", observed=True).agg({"v1": "sum"})
    yield "g3", lambda: g.groupby("id3").agg({"v1": "sum", "v3": "mean"})
    yield "g5", lambda: g.groupby("id6").agg({"v1": "sum", "v2": "sum", "v3": "sum"})
    yield "sort", lambda: g.sort_values("v3")
    g = None
    yield "csv", lambda: dd.read_csv(folder / "g.csv")
    x, medium, big = (kept(dd.read_csv(folder / f"{name}.csv")) for name in ("x", "medium", "big"))
    yield "j2", lambda: x.merge(medium, on="id2")
    yield "j5", lambda: x.merge(big, on="id3")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", required=True)
    parser.add_argument("--runs", type=int, required=True)
    args = parser.parse_args()
    wanted = set(args.only.split(","))
    workers = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50)
    with workers, Client(workers):
        for name, plan in queries(args.folder):
            if name not in wanted:
                continue
            times = []
            for _ in range(args.runs):
                answer = None
                start = time.perf_counter()
                answer = kept(plan())
                times.append(time.perf_counter() - start)
                if sum(times) > ENOUGH_SECONDS:
                    break
            total = sum(float(answer[v].sum().compute()) for v in answer.columns if v.startswith("v"))
            print(json.dumps({"peer": args.peer, "query": name, "seconds": min(times), "rows": len(answer), "check": total}), flush=True)
            answer = None
            wanted.remove(name)
            if not wanted:
                break


if __name__ == "__main__":
    main()
