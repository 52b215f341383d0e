from glob import glob
from itertools import combinations

from correlation_peers import above
from spark_peers import start_spark

WARM_UP_LINES = 100_000


def spark_corr(job):
    from pyspark.sql import functions

    spark = start_spark()
    # By default so many aggregates get no generated code, and take four times as long.
    spark.conf.set("spark.sql.codegen.maxFields", 2000)
    with open(glob(f"{job['folder']}/*.csv")[0]) as first:
        header = first.readline().rstrip().split(job["separator"])
    schema = ", ".join(f"`{name}` {'DOUBLE' if name in job['columns'] else 'STRING'}" for name in header)
    log = spark.read.csv(job["folder"], schema=schema, header=True, sep=job["separator"])
    pairs = [functions.corr(a, b) for a, b in combinations(job["columns"], 2)]

    def correlate(rows):
        found = rows.groupBy(job["by"]).agg(*pairs).collect()
        return lambda: above(job, found)

    correlate(log.limit(WARM_UP_LINES))
    return lambda: correlate(log)
