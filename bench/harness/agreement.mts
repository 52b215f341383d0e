import { inspect } from 'node:util';
import type { Answer } from './workload.mts';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Where two answers first differ, or `null` when they agree. */
export function firstDifference(left: Answer, right: Answer, tolerance: number, path = 'answer'): string | null {
  if (isObject(left) && isObject(right)) {
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      const difference = firstDifference(left[key], right[key], tolerance, `${path}[${key}]`);
      if (difference) return difference;
    }
    return null;
  }
  const agree =
    typeof left === 'number' && typeof right === 'number'
      ? Math.abs(left - right) <= tolerance * Math.max(1, Math.abs(right))
      : left === right;
  return agree ? null : `${path} is ${inspect(left, { depth: 1 })} against ${inspect(right, { depth: 1 })}`;
}

/** Contenders that all find nothing agree, but prove nothing. */
export function isEmpty(answer: Answer): boolean {
  return answer === null || answer === undefined || (isObject(answer) && Object.keys(answer).length === 0);
}
