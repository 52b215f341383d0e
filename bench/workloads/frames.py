import polars as pl

temp, volts, signals = pl.col("temp"), pl.col("volts"), pl.col("temp", "volts")

OPERATIONS = {
    "groupby and agg": lambda log, _: log.group_by("device").agg(a=temp.mean(), b=temp.max(), c=volts.std()).sort("device"),
    "valueCounts": lambda log, _: log["device"].value_counts().sort("device"),
    "describe": lambda log, _: log.select(temp, volts).describe(interpolation="linear").drop("statistic"),
    "sortValues by a number": lambda log, _: log.sort("temp", maintain_order=True),
    "sortValues by text and a number": lambda log, _: log.sort("device", "temp", maintain_order=True),
    "merge": lambda log, devices: log.join(devices, on="device", how="left", maintain_order="left"),
    "filter": lambda log, _: log.filter(temp > 20),
    "addColumn": lambda log, _: log.with_columns(power=temp * volts),
    "dropNa": lambda log, _: log.drop_nulls(),
    "fillNa": lambda log, _: log.with_columns(volts.fill_null(0)),
    "ffill": lambda log, _: log.with_columns(volts.forward_fill().over("device")),
    "replace": lambda log, _: log.with_columns(signals.replace(20, None)),
    "isIn": lambda log, _: log.filter(pl.col("device").is_in(["dev-1", "dev-20", "dev-300"])),
    "dropDuplicates": lambda log, _: log.unique(["device", "temp"], keep="first", maintain_order=True),
    "groupby and median": lambda log, _: log.group_by("device").agg(temp.median()).sort("device"),
    "groupby and nunique": lambda log, _: log.group_by("device").agg(temp.n_unique()).sort("device"),
    "resample": lambda log, _: log.group_by_dynamic("time", every="10m").agg(signals.mean()),
    "resample by device": lambda log, _: (
        log.group_by("device", pl.col("time").dt.truncate("1d")).agg(signals.mean()).sort("device", "time")
    ),
    "rolling": lambda log, _: log.with_columns(signals.rolling_mean_by("time", "1m")),
    "rolling by device": lambda log, _: log.with_columns(signals.rolling_max_by("time", "6h").over("device")),
    "toCSV": lambda log, _: log.write_csv(),
}


def answer(result):
    if isinstance(result, str):
        return len(result.split("\n"))
    result = result.with_columns(pl.col(pl.Datetime).dt.epoch("ms"))
    return [result.height, *result.head(9).rows(), *result.tail(9).rows()]


def polars_frame(job):
    log, devices = (pl.read_ipc(f"{job['folder']}/{name}.arrow").rechunk() for name in ("log", "devices"))

    def run():
        result = OPERATIONS[job["operation"]](log, devices)
        return lambda: answer(result)

    return run
