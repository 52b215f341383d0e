// What planning hands to the tasks, and what a task hands back when it finds the plan wrong. All plain data.

import type { Source } from '../source/source';
import type { DateOrder } from '../time/parse';
import type { CsvOptions } from './options';

export interface Dialect {
  /** `' '` stands for runs of spaces and tabs. */
  readonly separator: string;
  readonly quote: string | null;
}

export interface NumberStyle {
  readonly decimal: '.' | ',';
  /** Whether the other of point and comma is known to separate thousands, as it might in `1,234`. */
  readonly groupsThousands: boolean;
  /** Set where no number has shown a mark yet, and either can only be a decimal one. */
  readonly takesEitherMark?: boolean;
}

/** The arrangement of one file, shared by all the files that start the same way. */
export interface Layout extends Dialect {
  readonly hasHeader: boolean;
  /** One for each field of a row. */
  readonly names: readonly string[];
  readonly styles: readonly NumberStyle[];
  /** A row may stop after this many fields, since the rest have no name in the header. */
  readonly leastFields: number;
  /** Counts the empty, unnamed columns at the right, which `names` leaves out. */
  readonly mostFields: number;
  /** The header and the lines around it, as Latin-1, to know them again in files that were joined end to end. */
  readonly headings: readonly string[];
}

export interface ColumnPlan {
  readonly name: string;
  readonly type: 'number' | 'time' | 'boolean' | 'text';
  /** `declared` by the `types` option, `seen` in the first rows, or `open` while no value has been seen. */
  readonly basis: 'declared' | 'seen' | 'open';
  /** For times that are written as numbers. */
  readonly isEpoch?: boolean;
}

export interface CsvShared {
  readonly options: CsvOptions;
  readonly columns: readonly ColumnPlan[];
  /** `none` also while the dates allow more than one order. */
  readonly dateOrder: DateOrder;
  /** Set if the whole input has been searched and still allows more than one. */
  readonly ambiguousDate?: string;
  readonly isSurveyed: boolean;
}

export interface CsvDetail {
  readonly source: Source;
  readonly layout: Layout;
  /** The offset after the header. */
  readonly firstRow: number;
  /** Whether the piece is known to start outside quotes. */
  readonly isAligned: boolean;
}

export type Revision =
  /** A piece was cut inside quotes. */
  | { readonly kind: 'cuts' }
  /** The first rows left a type or the order of dates open, and now it matters. */
  | { readonly kind: 'survey' }
  /** A column with no name, empty in the first rows, holds something after all. */
  | { readonly kind: 'unnamed' }
  /** A column has to be text to keep this value. */
  | { readonly kind: 'text'; readonly column: string; readonly example: string };
