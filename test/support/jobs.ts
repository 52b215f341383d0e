import { fromDfs, keyval, mapreduce } from 'tsmr';

export const pairsOf = async (dataset) => (await fromDfs(await dataset)).pairs();

/** Runs a job and gives its result as `[key, value]` arrays. */
export const run = (input, map?, reduce?, options?) => pairsOf(mapreduce(input, map, reduce, options));

export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
export const sumReduce = (key, values) => keyval(key, sum(values));
export const range = (length) => Array.from({ length }, (_, index) => index);
export const framework = (dataset) => dataset.counters['Map-Reduce Framework'];
