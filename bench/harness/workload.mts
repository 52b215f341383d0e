/** A value that JSON can hold. Numbers are compared within the case's tolerance, and all else exactly. */
export type Answer = unknown;

/** The part that is timed. To keep tidying the answer off the clock, it may return a function that gives it. */
export interface Run {
  (): Answer | (() => Answer) | Promise<Answer | (() => Answer)>;
  /** Stops what the set-up started. */
  close?(): Promise<void>;
}

/** Sets up off the clock, once, in a process of its own. */
export type NodeContender<Input> = (input: Input) => Run | Promise<Run>;

/** A function of the same form, in the `.py` file that is named like the workload. */
export interface PythonContender {
  readonly python: string;
  /** For a peer that takes a minute: it warms up on a sample in its set-up, and its one run is its time. */
  readonly once?: true;
  /** By default, an environment with the newest Polars, DuckDB, NumPy and SciPy. */
  readonly environment?: { readonly name: string; readonly requirements: readonly string[] };
}

export type Contender<Input> = NodeContender<Input> | PythonContender;

// biome-ignore lint/suspicious/noExplicitAny: each case has an input of its own
export interface Case<Input = any> {
  readonly name: string;
  /** Makes the input, usually with `cachedInput`. What it returns goes to every contender, as JSON. */
  prepare(): Input | Promise<Input>;
  /** Each is a row of the table. */
  readonly tsmr: Readonly<Record<string, Contender<Input>>>;
  /** Each is a column of the table. Ratios are against the fastest. */
  readonly peers: Readonly<Record<string, Contender<Input>>>;
  /** Timed runs, after up to five to warm up. 5 by default. */
  readonly runs?: number;
  /** Relative, or absolute for numbers below 1. 1e-9 by default. */
  readonly tolerance?: number;
}

/** What each file `bench/workloads/<name>.mts` exports as `workload`. */
export interface Workload {
  /** A sentence or two that go above the table. */
  readonly about: string;
  /** `full` adds the cases that take minutes or gigabytes. */
  cases(full: boolean): Case[];
}
