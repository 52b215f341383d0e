from collections import Counter
from operator import add
from os import cpu_count

from spark_peers import start_spark


def recommend_rdd(job):
    context = start_spark().sparkContext

    def parse(line):
        user, item, rating = line.split(",")
        return int(user), (int(item), float(rating))

    def most_similar(others):
        return sorted(Counter(others).items(), key=lambda pair: (-pair[1], pair[0]))[:100]

    def recommend(rated, similar_to):
        sums = {}
        for j, rating in rated:
            for item, count in similar_to.get(j, ()):
                weighted, weight, terms = sums.get(item, (0.0, 0, 0))
                sums[item] = (weighted + count * rating, weight + count, terms + 1)
        for j, _ in rated:
            sums.pop(j, None)
        scores = sorted((-weighted / weight, item) for item, (weighted, weight, terms) in sums.items() if terms >= 2)
        return [item for _, item in scores[:10]]

    def run(lines):
        ratings = lines.filter(lambda line: not line.startswith("user")).map(parse)
        users = ratings.groupByKey(4 * cpu_count()).mapValues(list).cache()
        pairs = users.values().flatMap(lambda rated: [(j, i) for j, _ in rated for i, _ in rated if i != j])
        similar = context.broadcast(pairs.groupByKey(cpu_count()).mapValues(most_similar).collectAsMap())
        items = users.values().flatMap(lambda rated: recommend(rated, similar.value))
        return items.map(lambda item: (str(item), 1)).reduceByKey(add, cpu_count()).collectAsMap()

    run(context.parallelize(context.textFile(job["file"]).take(20_000)))
    return lambda: run(context.textFile(job["file"]))
