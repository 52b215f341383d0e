"""Each peer is told the types of the columns that it needs, and reads no others."""

import os
import tempfile

PHRASE = "invalid user"
POLARS_NAMES = {"csv": "csv", "jsonl": "ndjson", "parquet": "parquet", "arrow": "ipc"}


def polars_means(job):
    import polars as pl

    files, kind = f"{job['folder']}/*", job["kind"]

    def scan():
        if kind == "gzip":
            return pl.scan_csv(files, schema_overrides={"s1": pl.Float64}).select("device", value="s1")
        if kind == "parquet":
            return pl.scan_parquet(files).select("device", value="s1")
        temp = pl.Struct({"temp": pl.Float64})
        name, dtype = {"flat": ("temp", pl.Float64), "nested": ("air", temp), "exploded": ("readings", pl.List(temp))}[kind]
        lines = pl.scan_ndjson(files, schema={"device": pl.String, name: dtype})
        value = pl.col(name) if kind == "flat" else pl.col(name).struct.field("temp")
        return (lines.explode(name) if kind == "exploded" else lines).select("device", value=value)

    def run():
        result = scan().group_by("device").mean().collect(engine="streaming")
        return lambda: dict(result.rows())

    return run


def connect():
    import duckdb

    connection = duckdb.connect(config={"preserve_insertion_order": False})
    connection.execute("SET enable_progress_bar = false")
    return connection


def duckdb_means(job):
    connection, files = connect(), f"'{job['folder']}/*'"

    def lines(**columns):
        return f"read_ndjson({files}, columns={dict(device='VARCHAR', **columns)})"

    table = dict(time="VARCHAR", device="VARCHAR", **{f"s{signal}": "DOUBLE" for signal in range(1, 9)})
    source = {
        "flat": lines(temp="DOUBLE"),
        "nested": lines(air="STRUCT(temp DOUBLE)"),
        "exploded": f"(SELECT device, unnest(readings) AS readings FROM {lines(readings='STRUCT(temp DOUBLE)[]')})",
        "gzip": f"read_csv({files}, header=true, auto_detect=false, columns={table})",
        "parquet": f"read_parquet({files})",
    }[job["kind"]]
    return lambda: dict(connection.execute(f"SELECT device, avg({job['signal']}) FROM {source} GROUP BY ALL").fetchall())


def polars_lines(job):
    import polars as pl

    def run():
        lines = pl.scan_lines(f"{job['folder']}/*", name="line")
        kept = lines.filter(pl.col("line").str.contains(PHRASE, literal=True)).collect(engine="streaming")["line"]
        return lambda: [len(kept), kept.str.len_chars().sum()]

    return run


def duckdb_lines(job):
    connection = connect()
    source = f"read_csv('{job['folder']}/*', columns={{line: 'VARCHAR'}}, delim='\x01', quote='', header=false, auto_detect=false)"

    def run():
        kept = connection.execute(f"SELECT line FROM {source} WHERE contains(line, '{PHRASE}')").fetchnumpy()["line"]
        return lambda: [len(kept), sum(map(len, kept))]

    return run


def summary(log):
    return [log.shape, log["device"].n_unique(), log["s8"].sum()]


def polars_load(job):
    import polars as pl

    def run():
        log = getattr(pl, f"read_{POLARS_NAMES[job['kind']]}")(f"{job['folder']}/*")
        return lambda: summary(log)

    return run


def polars_write(job):
    import polars as pl

    log, name = pl.read_ipc(f"{job['folder']}/*").rechunk(), POLARS_NAMES[job["kind"]]
    options = {"compression": "snappy"} if name == "parquet" else {}
    scratch = tempfile.TemporaryDirectory(prefix="tsmr-bench-")

    def run():
        path = f"{scratch.name}/log"
        with open(path, "wb") as file:
            getattr(log, f"write_{name}")(file, **options)
            os.fsync(file)
        return lambda: summary(getattr(pl, f"read_{name}")(path))

    return run
