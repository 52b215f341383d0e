import { createHash } from 'node:crypto';
import { randomNormal } from 'd3-random';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

export interface Random {
  /** From 0 up to 1. */
  uniform(): number;
  /** Mean 0, standard deviation 1. */
  normal(): number;
  /** Both ends included. */
  integer(least: number, most: number): number;
}

/** A stream that depends on the seed and its name alone, so any task can make it without knowing of the others. */
export function randomStream(seed: number, name: string): Random {
  const digest = createHash('sha256').update(`${seed}/${name}`).digest();
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)));
  const uniform = (): number => uniformFloat64(generator);
  return {
    uniform,
    normal: randomNormal.source(uniform)(),
    integer: (least, most) => uniformInt(generator, least, most),
  };
}

/** A stationary AR(1) process of variance 1, in which each value keeps the share `memory` of the one before. */
export function wander(random: Random, memory: number): () => number {
  const fresh = Math.sqrt(1 - memory * memory);
  let value = random.normal();
  return () => {
    value = memory * value + fresh * random.normal();
    return value;
  };
}

/** A random walk from 0, with steps of standard deviation `step`. */
export function drift(random: Random, step: number): () => number {
  let value = 0;
  return () => {
    value += step * random.normal();
    return value;
  };
}
