import type { ScenarioName, ScenarioTruths } from './truth';

export interface GenerateOptions<Name extends ScenarioName = ScenarioName> {
  /** A new folder, on any file system. Without it, the logs go to a temporary one that lasts as long as the process. */
  readonly output?: string;
  /** Replaces `output` if it exists, once all the new logs are written. */
  readonly overwrite?: boolean;
  /** `'hidden-sinus'` by default. */
  readonly scenario?: Name;
  readonly devices?: number;
  /** Time steps for each device. */
  readonly rows?: number;
  /** Signal columns for each device. */
  readonly signals?: number;
  /** The same seed and sizes give the same bytes. 1 by default. */
  readonly seed?: number;
  readonly workers?: number;
  readonly signal?: AbortSignal;
}

export interface GeneratedLogs<Name extends ScenarioName = ScenarioName> {
  /** The folder's full path, to give to a job as its input. */
  readonly output: string;
  /** The full path of each file. */
  readonly files: string[];
  /** What was planted. */
  readonly truth: ScenarioTruths[Name];
}

/**
 * Writes synthetic device logs as CSV files, with something planted in them to find.
 * @example const { output, truth } = await generateLogs({ scenario: 'fleet', devices: 50 })
 */
export function generateLogs<Name extends ScenarioName = 'hidden-sinus'>(
  options: GenerateOptions<Name> = {},
): Promise<GeneratedLogs<Name>> {
  return require('./generate').generate(options);
}
