from correlation_peers import *


def checksum(sums):
    return lambda: {"keys": len(sums), "squares": float((sums * sums).sum())}


def sum_polars(job):
    import polars as pl

    def run():
        sums = pl.scan_csv(f"{job['folder']}/log.csv").group_by("key").agg(pl.sum("value")).collect(engine="streaming")
        return checksum(sums["value"])

    return run


def sum_duckdb(job):
    import duckdb

    connection = duckdb.connect(config={"preserve_insertion_order": False})
    connection.execute("SET enable_progress_bar = false")
    query = f"CREATE OR REPLACE TABLE sums AS SELECT key, sum(value) AS total FROM '{job['folder']}/log.csv' GROUP BY key"

    def run():
        connection.execute(query)
        return lambda: checksum(connection.execute("SELECT total FROM sums").fetchnumpy()["total"])()

    return run
