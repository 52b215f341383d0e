// What planning hands to the tasks, and what a task hands back when it finds the plan wrong. All plain data.
import type { CsvShared } from '../csv/plan-types';
import type { JsonlOptions } from './options';
import type { Found } from './survey';

/** The key of a value that is a whole line, and not a field of an object. */
export const BARE_KEY = '[]';

export interface PlannedField {
  readonly key: string;
  /** The kinds of value that the column can take without a new plan. */
  readonly takes: number;
  /** Whether the column is of type `any`, whatever its rules say. */
  readonly isAny: boolean;
}

export interface JsonlTable {
  /** One for each of the columns in `rules`. */
  readonly fields: readonly PlannedField[];
  /** The keys of the objects that hold the fields. */
  readonly parents: readonly string[];
  readonly rules: CsvShared;
}

export interface JsonlShared {
  readonly options: JsonlOptions;
  /** `null` for lines of keys and values. */
  readonly table: JsonlTable | null;
}

/** Fields that the plan lacks, or that hold a kind of value which it did not foresee. */
export interface NewFields {
  readonly kind: 'fields';
  readonly found: readonly Found[];
}
