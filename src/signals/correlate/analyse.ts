import { TsmrError } from '../../common/errors';
import { keyIdentity } from '../../frame/key-identity';
import type { Input } from '../../mapreduce/input';
import { JOB_OPTION_NAMES, type JobOptions, settingsOf } from '../../mapreduce/job-options';
import type { PlannedInput } from '../../mapreduce/planned-input';
import type { FindingsOrigin } from '../evidence';
import type { Shape } from '../moments/accumulator';
import { type Roles, withRoles } from '../roles/roles';
import { checkSignalCount } from '../roles/signal-columns';
import { withoutSentinels } from '../sentinels/sentinels';
import type { Codes } from '../sentinels/watch';
import type { GatheredRequest } from './gathered';
import { FIELD, fieldOf } from './hits';
import type { CorrelationOptions } from './options';
import type { GroupOutcome, Outcome } from './outcome';
import { streamed } from './streamed';
import { undefinedNotes } from './undefined-notes';

export interface Analysis {
  readonly groups: readonly GroupOutcome[];
  readonly signals: readonly string[];
  readonly notes: readonly string[];
  readonly evidence: FindingsOrigin['evidence'];
}

/** A task's state has about this size for each device that it sees, however many rows that has. */
const STATE_BYTES = { pair: 64, signal: 1600, large: 2 ** 21 };
/** A worker holds its state with the rows that wait for it, and then a copy to hand over. */
const STATES_AT_PEAK = 2.5;
/** Past `usual`, searching whole series is faster. It takes memory, though, so a large input streams up to `most`. */
const STREAMED_SIGNALS = { usual: 128, most: 2500 };
const LARGE_INPUT_BYTES = 2 ** 30;

function gatheredModule(): typeof import('./gathered') {
  return require('./gathered');
}

/** Whether the rows can be taken as they come, with no need to line them up in time. */
function isRowWise({ maxLag, every, detrend, across }: CorrelationOptions): boolean {
  return !maxLag && !detrend && every === undefined && across === undefined;
}

function canStream(options: CorrelationOptions): boolean {
  return isRowWise(options) && (options.method ?? 'pearson') === 'pearson';
}

function suitsStreaming({ files, signals }: Roles, input: PlannedInput, hasReference: boolean): boolean {
  const isLarge = input.cost > LARGE_INPUT_BYTES && input.files.length > 0;
  return files !== 'signals' && signals.length <= STREAMED_SIGNALS[isLarge || hasReference ? 'most' : 'usual'];
}

/**
 * Where each task hands over a large state, there is just one task a worker. An input that is not much larger than
 * that state is better handed over as rows, which small tasks do.
 */
async function tasksFor(input: PlannedInput, roles: Roles, shape: Shape, options: JobOptions): Promise<PlannedInput> {
  const { workers, splitSize } = await settingsOf(options);
  const bytes = roles.interleaved * shape.signals * (STATE_BYTES.signal + (STATE_BYTES.pair * shape.leads) / 2);
  const isLarge = bytes > STATE_BYTES.large && input.cost > STATES_AT_PEAK * workers * bytes;
  return isLarge && splitSize === undefined ? input.inTasks(workers) : input;
}

function checkRoles(roles: Roles, { across }: CorrelationOptions): void {
  const { signals, by, files } = roles;
  const hasDevices = by.length > 0 || files === 'devices';
  if (across !== undefined && !hasDevices) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      '`across` compares devices, but no column tells them apart. Name one with `by`.',
    );
  }
  const compareDevices = `To compare the devices in it, pass \`across: '${signals[0]}'\`.`;
  const wayOut = signals.length === 1 && hasDevices ? compareDevices : undefined;
  checkSignalCount('A correlation', across === undefined ? 2 : 1, roles, wayOut);
}

/** Which pairs were found, whatever their strength. */
function decisionsIn({ groups }: Outcome): string {
  const pairs = groups.flatMap(({ group, hits }) => {
    const [a, b, r, lag] = [FIELD.a, FIELD.b, FIELD.r, FIELD.lag].map((field) => fieldOf(hits, field));
    return Array.from(a, (_, hit) => `${keyIdentity(group)} ${a[hit]} ${b[hit]} ${Math.sign(r[hit])} ${lag[hit]}`);
  });
  return pairs.sort().join('\n');
}

async function analyseAs(
  roles: Roles,
  input: PlannedInput,
  options: CorrelationOptions,
  threshold: number,
): Promise<Analysis> {
  checkRoles(roles, options);
  const { method = 'pearson', maxLag = 0, reference, across, every, detrend, sentinels } = options;
  const { signals } = roles;
  const hasReference = reference !== undefined;
  const jobOptions: JobOptions = Object.fromEntries(
    Object.entries(options).filter(([name]) => JOB_OPTION_NAMES.includes(name)),
  );
  const align = { every, detrend, grid: maxLag > 0 };
  const request = (codes: Codes): GatheredRequest => ({
    name: 'findCorrelations',
    input,
    roles,
    align,
    codes,
    across,
    options: jobOptions,
  });
  async function run(codes: Codes): Promise<Outcome & { codes: Codes }> {
    const shape = { signals: signals.length, leads: hasReference ? 1 : signals.length, partnersFrom: 0 };
    const streams = canStream(options) && suitsStreaming(roles, input, hasReference);
    const outcome =
      (streams
        ? await streamed(
            await tasksFor(input, roles, shape, jobOptions),
            { roles, shape, codes },
            threshold,
            jobOptions,
          )
        : null) ??
      (await gatheredModule().gathered(request(codes), {
        question: { method, maxLag, threshold, hasReference },
        reference,
      }));
    return { ...outcome, codes };
  }
  const { result, notes } = await withoutSentinels({ signals, sentinels }, run, decisionsIn);
  const { groups, codes } = result;
  return {
    groups,
    signals,
    notes: [...new Set([...result.notes, ...roles.notes, ...notes, ...undefinedNotes(groups, signals)])],
    evidence: (findings) => gatheredModule().evidenceFor(request(codes), findings),
  };
}

/** Each group's pairs with |r| above the threshold, by the way that suits the options and the input. */
export function analyse(input: Input, options: CorrelationOptions, threshold: number): Promise<Analysis> {
  const reference = options.across === undefined ? options.reference : undefined;
  const request = { ...options, reference, timeIsOptional: isRowWise(options) };
  return withRoles(input, request, options, (roles, planned) => analyseAs(roles, planned, options, threshold));
}
