import polars as pl

temp, volts = pl.col("temp"), pl.col("volts")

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
    "toCSV": lambda log, _: log.write_csv(),
}


def answer(result):
    if isinstance(result, str):
        return len(result.split("\n"))
    return [result.height, *result.head(9).rows(), *result.tail(9).rows()]


def polars_frame(job):
    log, devices = (pl.read_ipc(f"{job['folder']}/{name}.arrow").rechunk() for name in ("log", "devices"))

    def run():
        result = OPERATIONS[job["operation"]](log, devices)
        return lambda: answer(result)

    return run
