import { ranks } from '../../frame/sort-numbers';
import type { Method } from '../correlation';
import { countPresent } from '../gaps';
import type { Track } from '../series/series';

export interface Question {
  readonly method: Method;
  readonly maxLag: number;
  readonly threshold: number;
  /** Whether only the pairs of the first signal are wanted. */
  readonly hasReference: boolean;
}

/** Without gaps, every pair ranks a signal alike, so Spearman's coefficient is Pearson's on ranks taken once. */
export function simplified(track: Track, question: Question): [Track, Question] {
  const { method, maxLag } = question;
  if (method !== 'spearman' || maxLag > 0 || track.values.some((x) => countPresent(x) < x.length))
    return [track, question];
  return [
    { time: track.time, values: track.values.map((x) => ranks(x)) },
    { ...question, method: 'pearson' },
  ];
}

export function isPlainPearson({ method, maxLag }: Question): boolean {
  return method === 'pearson' && maxLag === 0;
}
