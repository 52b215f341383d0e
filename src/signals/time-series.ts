import type { Frame } from '../frame/frame';
import type { Input } from '../mapreduce/input';
import type { IncidentOptions } from './change/explain-incident';
import type { ChangeOptions } from './change/find-changes';
import type { RollingOptions } from './change/rolling-correlation';
import type { PeriodicOptions } from './periodic/find-periodic';

// Each analysis loads on first use, so that a program or a worker that only maps and reduces starts without them.

/**
 * The cycles in each device's signals, strongest first, found with no reference: on even or uneven sampling, through
 * gaps and against a drift. Only cycles that stand out from chance are listed.
 *
 * The columns are `group, signal, period, r, amplitude, phase, start, n, p, falseAlarm, kind, harmonicOf`. `period` is
 * in seconds, or in the units of a numeric time column. The sinus is `amplitude * sin(2π (t - start) / period + phase)`.
 *
 * @example await findPeriodic('logs/*.csv', { by: 'device' })
 */
export async function findPeriodic(input: Input, options: PeriodicOptions = {}): Promise<Frame> {
  return (require('./periodic/find-periodic') as typeof import('./periodic/find-periodic')).runPeriodic(input, options);
}

/**
 * Pearson's r of each pair of signals over the window that ends at each sample: a frame of `group, a, b, time, r, n`.
 * `r` is missing where a signal is flat, or where the window has less than half its usual readings.
 *
 * @example await rollingCorrelation('logs/*.csv', { columns: ['speed', 'flow'], devices: ['pump007'], window: '6h' })
 */
export async function rollingCorrelation(input: Input, options: RollingOptions): Promise<Frame> {
  return (require('./change/rolling-correlation') as typeof import('./change/rolling-correlation')).runRolling(
    input,
    options,
  );
}

/**
 * The pairs of signals whose relationship changed, in each device, and the moment it did. The surest come first.
 *
 * The columns are `group, a, b, at, before, after, change, p, q, significant`. `before` and `after` are Pearson's r on
 * either side of `at`. `change` is the change in the correlation of the signals' moves, which is what is tested, since
 * the r of drifting signals changes all the time.
 *
 * @example await findChanges('logs/*.csv', { by: 'device' })
 */
export async function findChanges(input: Input, options: ChangeOptions = {}): Promise<Frame> {
  return (require('./change/find-changes') as typeof import('./change/find-changes')).runChanges(input, options);
}

/**
 * Ranks what differs between an incident and a baseline, in each device: a signal's `level`, its `spread` from one
 * reading to the next, or the `relationship` of a pair. A difference counts only as far as it exceeds the wandering
 * seen within the baseline.
 *
 * The columns are `group, kind, a, b, baseline, incident, effect, p, q, significant`.
 *
 * @example await explainIncident('logs/*.csv', { incident: ['2024-03-09 14:00', '2024-03-09 18:00'] })
 */
export async function explainIncident(input: Input, options: IncidentOptions): Promise<Frame> {
  return (require('./change/explain-incident') as typeof import('./change/explain-incident')).runIncident(
    input,
    options,
  );
}
