"""Times the job of examples/bags in Dask, with a process for each core. Arguments: a glob, and the number of runs."""

import json
import resource
import sys
import time

import dask
import dask.bag


def cpu():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def main(pattern, runs):
    best = None
    for _ in range(runs):
        start, used = time.perf_counter(), cpu()
        employees = dask.bag.read_text(pattern).map(json.loads)
        lengths = employees.filter(lambda e: e["years"] < 1).pluck("jobs").map(len)
        # By default its scheduler hands out six tasks at a time, which would leave cores idle here.
        least, most, mean = dask.compute(lengths.min(), lengths.max(), lengths.mean(), scheduler="processes", chunksize=1)
        run = {"Seconds": time.perf_counter() - start, "CPU": cpu() - used, "Min": least, "Max": most, "Mean": mean}
        if best is None or run["Seconds"] < best["Seconds"]:
            best = run
    print(json.dumps(best))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
