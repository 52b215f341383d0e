import { type Frame, findCorrelations } from 'tsmr';
import type { Run } from './workload.mts';

/** A search for correlated pairs among the signals of each device, over a folder of CSV files. */
export interface CorrelationInput {
  readonly folder: string;
  readonly separator: string;
  readonly by: string;
  readonly columns: readonly string[];
  readonly threshold: number;
  /** Whether values are missing, so that peers need not look for complete pairs otherwise. */
  readonly missing: boolean;
}

/** r by `device a b`, with the two names in alphabetical order. */
export function findingsAnswer(found: Frame): Record<string, number> {
  return Object.fromEntries(found.toObjects().map(({ group, a, b, r }) => [[group, ...[a, b].sort()].join(' '), r]));
}

export function oneCall({ folder, by, columns, threshold }: CorrelationInput): Run {
  return async () => {
    const found = await findCorrelations(folder, { by, columns, threshold });
    return () => findingsAnswer(found);
  };
}
