import type { JobOptions } from '../../mapreduce/job-options';
import type { Tally } from '../correlate/hits';
import type { Track } from '../series/series';
import { tallyPatches } from './exact-job';
import { allPatches } from './patch';
import { isPlainPearson, type Question, simplified } from './question';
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
    return tallyPatches(track, allPatches(signals, question.hasReference, block), question, options);
  }
  if (!screeningPays(track, signals, question))
    return tallyPatches(track, allPatches(signals, question.hasReference), question, options);
  const patches = await screenedPatches(track.values, signals, question.threshold, options);
  return withRuledOut(await tallyPatches(track, patches, question, options), patches, signals);
}
