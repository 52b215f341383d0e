import type { Column } from '../frame/column';
import type { Frame, Row } from '../frame/frame';

/** The readings behind one finding, as the analysis paired them: in time order, before any lag is applied. */
export interface Evidence {
  /** Times or numbers; `null` when the input has no time. A `lag` of one step is one row. */
  readonly time: Column | null;
  /** With `NaN` for what is missing or was set aside. */
  readonly a: Float64Array;
  /** `null` for a finding about one signal. */
  readonly b: Float64Array | null;
}

/** How a frame of findings leads back to its data, for plots. It stays with the frame through filters and sorts. */
export interface FindingsOrigin {
  readonly analysis: 'correlations' | 'periodic' | 'rolling' | 'changes' | 'incident';
  /** Reads the input again, once for all of these rows of the findings. */
  evidence(findings: readonly Row[]): Promise<Evidence[]>;
  /** The signal that was compared, when `a` and `b` are devices. */
  readonly across?: string;
  /** The incident's window, in the units of `time`. */
  readonly window?: readonly [number, number];
}

/** `Frame` holds its origin untyped, since it may not import from here. */
export function withOrigin(findings: Frame, origin: FindingsOrigin): Frame {
  return findings.withOrigin(origin);
}

export function originOf(findings: Frame): FindingsOrigin | undefined {
  return findings.origin as FindingsOrigin | undefined;
}
