/** What the `hidden-sinus` scenario planted. */
export interface HiddenSinusTruth {
  readonly scenario: 'hidden-sinus';
  readonly device: string;
  /** The column of that device whose noise was multiplied with `reference`. */
  readonly signal: string;
  readonly reference: 'reference';
  /** Of the sinus, in seconds. */
  readonly period: number;
  /** The expected correlation of the signal with the reference. */
  readonly r: number;
}

/** What the `eedigi` scenario planted: the sinus `y` is in every device's `v`, most strongly in the first. */
export interface EedigiTruth {
  readonly scenario: 'eedigi';
  readonly device: string;
  readonly signal: 'v';
  readonly reference: 'y';
  /** Of the sinus, in seconds. */
  readonly period: number;
  /** The expected cor(y, v) of each device. */
  readonly correlations: readonly { readonly device: string; readonly r: number }[];
}

/** Two signals of one device. `a` leads `b` by `lag` steps. */
export interface PlantedPair {
  readonly device: string;
  readonly a: string;
  readonly b: string;
  readonly lag: number;
}

/** Devices in which one signal moves together. */
export interface PlantedGroup {
  readonly signal: string;
  readonly devices: readonly string[];
}

export interface PlantedPeriod {
  readonly device: string;
  readonly signal: string;
  /** In seconds. */
  readonly period: number;
}

/** From `at` on, `b` no longer follows `a`. Each keeps its usual range. */
export interface PlantedFailure {
  readonly device: string;
  readonly a: string;
  readonly b: string;
  readonly at: Date;
  /** The signal that starts to climb later, which is all that an alarm would see. `null` with too few signals. */
  readonly symptom: { readonly signal: string; readonly at: Date } | null;
}

/** What the `fleet` scenario planted. Signals that are named nowhere here are unrelated, and most of them drift. */
export interface FleetTruth {
  readonly scenario: 'fleet';
  /** Seconds between two readings of a device. */
  readonly step: number;
  /** The pairs that hold from first row to last. */
  readonly pairs: readonly PlantedPair[];
  readonly groups: readonly PlantedGroup[];
  readonly periods: readonly PlantedPeriod[];
  readonly failure: PlantedFailure;
}

/** The kind of truth that each scenario returns. */
export interface ScenarioTruths {
  'hidden-sinus': HiddenSinusTruth;
  eedigi: EedigiTruth;
  fleet: FleetTruth;
}

export type ScenarioName = keyof ScenarioTruths;
