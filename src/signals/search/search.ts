import type { JobOptions } from '../../mapreduce/job-options';
import type { Tally } from '../correlate/hits';
import { allPatches, isPlainPearson, pairCount, type Question, simplified } from '../correlate/patch';
import type { Track } from '../series/series';
import { tallyPatches } from './exact-job';
import { screenedPatches } from './screen-job';

/** With fewer signals or a lower threshold, ruling pairs out takes longer than computing them. */
const SCREENING_FROM = { signals: 64, threshold: 0.1 };
/** Small enough that a few dozen signals keep every core busy. */
const SLOW_BLOCK = 16;

/** Every pair of the signals above the threshold, exactly, on all cores. `signals` are those that vary. */
export async function searchPairs(
  given: Track,
  signals: readonly number[],
  asked: Question,
  options: JobOptions,
): Promise<Tally> {
  const [track, question] = simplified(given, asked);
  const { threshold, hasReference } = question;
  if (!isPlainPearson(question)) {
    const block = Math.max(SLOW_BLOCK, Math.ceil(signals.length / 32));
    return tallyPatches(track, allPatches(signals, question, block), question, options);
  }
  if (hasReference || signals.length < SCREENING_FROM.signals || threshold < SCREENING_FROM.threshold) {
    return tallyPatches(track, allPatches(signals, question), question, options);
  }
  const patches = await screenedPatches(track.values, signals, threshold, options);
  const tally = await tallyPatches(track, patches, question, options);
  const ruledOut = patches.reduce(
    (left, patch) => left - pairCount(patch),
    (signals.length * (signals.length - 1)) / 2,
  );
  return { ...tally, tests: tally.tests + ruledOut };
}
