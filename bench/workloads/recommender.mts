import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Frame, fromDfs, type KeyVal, keyval, mapreduce } from 'tsmr';
import { randomStream } from '#dist/data-gen/random';
import { SPARK_ENVIRONMENT } from '../../scripts/cluster/install.mts';
import { cachedInput } from '../harness/inputs.mts';
import type { Run, Workload } from '../harness/workload.mts';

const USERS = 1_000_000;
const RATINGS_PER_USER = 5;
const GENRES = 80;
const ITEMS_PER_GENRE = 25;
const ITEMS = GENRES * ITEMS_PER_GENRE;
const USERS_PER_WRITE = 10_000;

function writeRatings(folder: string): void {
  const random = randomStream(1, 'ratings');
  const below = (count: number): number => Math.floor(random.uniform() * count);
  for (let first = 0; first < USERS; first += USERS_PER_WRITE) {
    const lines = first === 0 ? ['user,item,rating\n'] : [];
    for (let user = first; user < first + USERS_PER_WRITE; user++) {
      const genre = below(GENRES);
      const items = new Set<number>();
      while (items.size < RATINGS_PER_USER) items.add(genre * ITEMS_PER_GENRE + below(ITEMS_PER_GENRE));
      for (const item of items) lines.push(`${user},${item},${1 + below(5)}\n`);
    }
    appendFileSync(join(folder, 'ratings.csv'), lines.join(''));
  }
}

type Similar = [item: number, count: number][];

const byUser = (_: null, rows: Frame): KeyVal => keyval(rows.col('user'), rows.select('item', 'rating'));

function itemPairs(_: number, rated: Frame): KeyVal {
  const items = rated.col('item').numbers();
  const [firsts, seconds]: number[][] = [[], []];
  for (const j of items) for (const i of items) if (i !== j) firsts.push(j) && seconds.push(i);
  return keyval(firsts, seconds);
}

function mostSimilar(j: number, others: Float64Array): KeyVal {
  const counts = new Map<number, number>();
  for (const i of others) counts.set(i, (counts.get(i) ?? 0) + 1);
  return keyval(j, [[...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, 100)]);
}

/** Mahout's score. No user here has more than ten ratings, so all of them count. */
function recommend(user: number, rated: Frame, similarTo: Map<number, Similar>): KeyVal {
  const [items, ratings] = [rated.col('item').numbers(), rated.col('rating').numbers()];
  const sums = new Map<number, { item: number; weighted: number; weight: number; terms: number }>();
  for (let at = 0; at < items.length; at++) {
    for (const [item, count] of similarTo.get(items[at]) ?? []) {
      const sum = sums.get(item) ?? { item, weighted: 0, weight: 0, terms: 0 };
      if (sum.terms++ === 0) sums.set(item, sum);
      sum.weighted += count * ratings[at];
      sum.weight += count;
    }
  }
  const best = [...sums.values()].filter(({ item, terms }) => terms >= 2 && !items.includes(item));
  best.sort((a, b) => b.weighted / b.weight - a.weighted / a.weight || a.item - b.item);
  return keyval(
    user,
    best.slice(0, 10).map(({ item }) => item),
  );
}

function chainedJobs({ file }: { file: string }): Run {
  return async () => {
    const similar = await mapreduce(await mapreduce(file, byUser, itemPairs), null, mostSimilar);
    const similarTo = new Map<number, Similar>((await fromDfs(similar)).pairs());
    const recommended = await mapreduce(file, byUser, (user, rated: Frame) => recommend(user, rated, similarTo));
    const count = (item: number, ones: Float64Array): KeyVal =>
      keyval(
        item,
        ones.reduce((a, b) => a + b),
      );
    const counts = await fromDfs(
      await mapreduce(recommended, (_, items) => keyval(items, 1), count, { combine: true }),
    );
    return () => Object.fromEntries(counts.pairs());
  };
}

export const workload: Workload = {
  about:
    `Mahout's item co-occurrence recommender as chained jobs, beside the same jobs on RDDs in a warm local Spark. ` +
    `Each of a million users rates ${RATINGS_PER_USER} of ${ITEMS} items, all within a genre of ${ITEMS_PER_GENRE}. The ` +
    'answer that is compared is how often each item is recommended.',
  cases: () => [
    {
      name: '5 M ratings',
      prepare: async () => ({ file: join(await cachedInput('ratings-5m', writeRatings), 'ratings.csv') }),
      tsmr: { mapreduce: chainedJobs },
      peers: { 'PySpark RDD': { python: 'recommend_rdd', once: true, environment: SPARK_ENVIRONMENT } },
      runs: 1,
    },
  ],
};
