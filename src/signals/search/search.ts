import type { JobOptions } from '../../mapreduce/job-options';
import type { Tally } from '../correlate/hits';
import { allPatches, isPlainPearson, type Question, simplified } from '../correlate/patch';
import type { Track } from '../series/series';
import { tallyPatches } from './exact-job';
import { screenedPatches } from './screen-job';
import { screeningPays, withRuledOut } from './search-here';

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
  if (!isPlainPearson(question)) {
    const block = Math.max(SLOW_BLOCK, Math.ceil(signals.length / 32));
    return tallyPatches(track, allPatches(signals, question, block), question, options);
  }
  if (!screeningPays(track, signals, question))
    return tallyPatches(track, allPatches(signals, question), question, options);
  const patches = await screenedPatches(track.values, signals, question.threshold, options);
  return withRuledOut(await tallyPatches(track, patches, question, options), patches, signals);
}
