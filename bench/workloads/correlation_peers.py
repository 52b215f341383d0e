"""Pearson's r for every pair of columns in each device, over complete pairs, as each peer does it fastest."""

from glob import glob
from itertools import combinations


def above(job, rows):
    """Rows of a device and then an r for each pair, as the answer that `findingsAnswer` gives."""
    names = [" ".join(sorted(pair)) for pair in combinations(job["columns"], 2)]
    return {
        f"{device} {name}": r
        for device, *values in rows
        for name, r in zip(names, values)
        if r is not None and abs(r) > job["threshold"]
    }


def scan(job):
    import polars as pl

    types = {name: pl.Float64 for name in job["columns"]}
    files = f"{job['folder']}/*.csv"
    return pl.scan_csv(files, separator=job["separator"], schema_overrides=types).select(job["by"], *job["columns"])


def with_polars(job, engine):
    import polars as pl

    pairs = [pl.corr(a, b).alias(f"{a} {b}") for a, b in combinations(job["columns"], 2)]

    def run():
        result = scan(job).group_by(job["by"]).agg(pairs).collect(engine=engine)
        return lambda: above(job, result.rows())

    return run


def polars_streaming(job):
    return with_polars(job, "streaming")


def polars_in_memory(job):
    return with_polars(job, "in-memory")


def duckdb_sql(job):
    import duckdb

    connection = duckdb.connect(config={"preserve_insertion_order": False})
    connection.execute("SET enable_progress_bar = false")
    files = sorted(glob(f"{job['folder']}/*.csv"))
    with open(files[0]) as first:
        header = [name.strip('"') for name in first.readline().rstrip().split(job["separator"])]
    types = {name: "DOUBLE" if name in job["columns"] else "VARCHAR" for name in header}
    pairs = ", ".join(f"corr({a}, {b})" for a, b in combinations(job["columns"], 2))
    source = f"read_csv({files}, delim='{job['separator']}', header=true, auto_detect=false, columns={types})"
    query = f"SELECT {job['by']}, {pairs} FROM {source} GROUP BY ALL"

    def run():
        rows = connection.execute(query).fetchall()
        return lambda: above(job, rows)

    return run


def polars_numpy(job):
    """Polars reads and groups, and a matrix product gives all the pairs of a device at once."""
    import numpy as np

    upper = np.triu_indices(len(job["columns"]), 1)

    def over_complete_pairs(values):
        present = ~np.isnan(values)
        centred = np.where(present, values - np.nanmean(values[:50], axis=0), 0)
        present = present.astype(float)
        count, sums = present.T @ present, centred.T @ present
        spread = (centred * centred).T @ present - sums * sums / count
        return (centred.T @ centred - sums * sums.T / count) / np.sqrt(spread * spread.T)

    correlate = over_complete_pairs if job["missing"] else lambda values: np.corrcoef(values, rowvar=False)

    def run():
        devices = scan(job).collect().partition_by(job["by"], as_dict=True, include_key=False)
        rows = [(device, correlate(log.to_numpy())[upper]) for (device,), log in devices.items()]
        return lambda: above(job, [(device, *values) for device, values in rows])

    return run
