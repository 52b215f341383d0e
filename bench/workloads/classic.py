from glob import glob
from operator import add
from os import cpu_count

from spark_peers import start_spark

WARM_UP_LINES = 20_000


def sample(context, path):
    return context.parallelize(context.textFile(path).take(WARM_UP_LINES))


def connect():
    import duckdb

    connection = duckdb.connect(config={"preserve_insertion_order": False})
    connection.execute("SET enable_progress_bar = false")
    return connection


def words_rdd(job):
    context = start_spark().sparkContext

    def count(lines):
        return lines.flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(add, cpu_count()).collectAsMap()

    count(sample(context, job["folder"]))
    return lambda: count(context.textFile(job["folder"]))


def words_duckdb(job):
    connection = connect()
    files = sorted(glob(f"{job['folder']}/*.txt"))
    lines = f"read_csv({files}, delim='\t', quote='', header=false, auto_detect=false, columns={{'line': 'VARCHAR'}})"
    query = f"SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM {lines}) GROUP BY word"
    return lambda: dict(connection.execute(query).fetchall())


def join_rdd(job):
    context = start_spark().sparkContext

    def pairs(lines):
        fields = lines.filter(lambda line: not line.startswith("id")).map(lambda line: line.split(","))
        return fields.map(lambda row: (int(row[0]), float(row[1])))

    def join(readings, devices):
        joined = pairs(readings).join(pairs(devices), 4 * cpu_count())
        rows, total = joined.aggregate(
            (0, 0.0),
            lambda sums, row: (sums[0] + 1, sums[1] + row[1][0] * row[1][1]),
            lambda a, b: (a[0] + b[0], a[1] + b[1]),
        )
        return {"rows": rows, "total": total}

    join(sample(context, job["readings"]), sample(context, job["devices"]))
    return lambda: join(context.textFile(job["readings"]), context.textFile(job["devices"]))


def join_duckdb(job):
    connection = connect()

    def table(path, value):
        return f"read_csv('{path}', header=true, auto_detect=false, columns={{'id': 'BIGINT', '{value}': 'DOUBLE'}})"

    def answer():
        rows, total = connection.execute("SELECT count(*), sum(value * gain) FROM joined").fetchone()
        return {"rows": rows, "total": total}

    def run():
        sides = f"{table(job['readings'], 'value')} a JOIN {table(job['devices'], 'gain')} b USING (id)"
        connection.execute(f"CREATE OR REPLACE TABLE joined AS SELECT * FROM {sides}")
        return answer

    return run
