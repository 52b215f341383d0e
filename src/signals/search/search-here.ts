import { HitList, joinTallies, type Tally } from '../correlate/hits';
import { meanOf, pearson } from '../pearson';
import type { Track } from '../series/series';
import { ProfileTable } from '../significance/profile-table';
import { allPatches, BLOCK, type Patch, pairCount } from './patch';
import { isPlainPearson, type Question, simplified } from './question';
import { screenedHere } from './screen-patches';
import { type Searched, tallyPatch } from './tally-patch';

/** With fewer signals or a lower threshold, ruling pairs out takes longer than computing them. */
const SCREENING_FROM = { signals: 64, threshold: 0.1 };
const PROBES = 32;

/** Whether most of some scattered pairs pass, so that a screen would rule out too little to pay. */
function mostPass({ values }: Track, signals: readonly number[], threshold: number): boolean {
  const scattered = (probe: number, step: number): Float64Array =>
    values[signals[Math.floor(((probe * step) % 1) * signals.length)]];
  let failed = 0;
  for (let probe = 1; probe <= PROBES && 4 * failed <= PROBES; probe++)
    if (!(Math.abs(pearson(scattered(probe, Math.SQRT2), scattered(probe, Math.E))) > threshold)) failed++;
  return 4 * failed <= PROBES;
}

export function screeningPays(track: Track, signals: readonly number[], question: Question): boolean {
  const { threshold, hasReference } = question;
  const isLarge = signals.length >= SCREENING_FROM.signals && threshold >= SCREENING_FROM.threshold;
  return isPlainPearson(question) && !hasReference && isLarge && !mostPass(track, signals, threshold);
}

/** The pairs that are in no patch have been tested too. */
export function withRuledOut(tally: Tally, patches: readonly Patch[], { length }: readonly number[]): Tally {
  const ruledOut = patches.reduce((left, patch) => left - pairCount(patch), (length * (length - 1)) / 2);
  return { ...tally, tests: tally.tests + ruledOut };
}

/** `searchPairs` on this thread, for a reducer. */
export function searchHere(given: Track, signals: readonly number[], asked: Question): Tally {
  const [track, question] = simplified(given, asked);
  const { time, values } = track;
  const searched: Searched = {
    time,
    valuesOf: (signal) => values[signal],
    meanOf: (signal) => meanOf(values[signal]),
    profiles: new ProfileTable(new ArrayBuffer(ProfileTable.bytesFor(values.length))),
    found: new HitList(),
  };
  const tallyOf = (patches: readonly Patch[]): Tally =>
    joinTallies(patches.map((patch) => tallyPatch(searched, patch, question)));
  if (signals.length <= BLOCK || !screeningPays(track, signals, question))
    return tallyOf(allPatches(signals, question.hasReference));
  const patches = screenedHere(track.values, signals, question.threshold);
  return withRuledOut(tallyOf(patches), patches, signals);
}
