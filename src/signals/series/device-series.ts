import { type Cell, Column } from '../../frame/column';
import { isPlainObject } from '../../frame/column-data';
import { Frame } from '../../frame/frame';
import { arrangeByGroup, groupRows } from '../../frame/group';
import { compareKeys } from '../../frame/order';
import { rowNumbers } from '../../frame/sort-numbers';
import { countPresent } from '../gaps';
import { fileLabel } from '../roles/file-labels';
import type { Roles } from '../roles/roles';
import { signalOf, timesOf } from '../roles/rows';
import type { SentinelWatch } from '../sentinels/watch';
import { align as alignTracks } from './align';
import type { Alignment, Series, Track } from './series';

interface NamedTracks {
  readonly names: readonly string[];
  readonly tracks: readonly Track[];
}

/** A device as text. The parts of a compound one are joined by slashes. */
export function deviceName(device: Cell): string {
  return isPlainObject(device) ? Object.values(device).join('/') : String(device);
}

/** The signals under their indexes, then `time` if there is one, then `file` if the files are signals. */
export function readingsIn(frame: Frame, roles: Roles, file: string | null): Frame {
  const names = Object.keys(roles.signals);
  const vectors = roles.signals.map((name) => Column.ofNumbers(signalOf(frame, name)));
  const time = timesOf(frame, roles);
  if (time) {
    names.push('time');
    vectors.push(Column.ofNumbers(time));
  }
  if (roles.files === 'signals') {
    names.push('file');
    vectors.push(Column.from([fileLabel(file ?? '', roles.naming)]).repeat(frame.numRows));
  }
  return new Frame(names, vectors, frame.numRows);
}

/** A track for each file. A signal is named after its file unless its column's name tells it apart. */
function tracksByFile(readings: Frame, whole: Track, signals: readonly string[]): NamedTracks {
  const labels = readings.col('file');
  const { ids, firstRows } = groupRows(labels);
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  const files = Array.from(firstRows, (first, file) => {
    const own = rows.subarray(offsets[file], offsets[file + 1]);
    const pick = (x: Float64Array): Float64Array => Column.ofNumbers(x).take(own).numbers();
    const read = whole.values.map((x, signal) => ({ signal, x: pick(x) })).filter(({ x }) => countPresent(x) > 0);
    return { label: labels.get(first) as string, time: pick(whole.time), read };
  }).sort((a, b) => compareKeys(a.label, b.label));
  const uses = signals.map(() => 0);
  for (const { read } of files) for (const { signal } of read) uses[signal]++;
  const nameOf = (label: string, signal: number): string =>
    signals.length === 1 ? label : uses[signal] === 1 ? signals[signal] : `${label}.${signals[signal]}`;
  return {
    names: files.flatMap(({ label, read }) => read.map(({ signal }) => nameOf(label, signal))),
    tracks: files.map(({ time, read }) => ({ time, values: read.map(({ x }) => x) })),
  };
}

/** One device's rows, as `readingsIn` lays them out, without sentinels and aligned. With no time, rows are steps. */
export function seriesOf(
  group: Cell,
  readings: Frame,
  { roles, align, watch }: { readonly roles: Roles; readonly align: Alignment; readonly watch: SentinelWatch },
  note: (text: string) => void,
): Series {
  const whole = {
    time: roles.time.length > 0 ? readings.col('time').numbers() : new Float64Array(rowNumbers(readings.numRows)),
    values: roles.signals.map((_, signal) => watch.clean(signal, readings.vectors[signal].numbers())),
  };
  const { names, tracks } =
    roles.files === 'signals'
      ? tracksByFile(readings, whole, roles.signals)
      : { names: roles.signals, tracks: [whole] };
  return { group, names, ...alignTracks(tracks, align, roles.clock, note) };
}
