import { Column } from '../../frame/column';
import { concatFrames } from '../../frame/concat';
import { Frame } from '../../frame/frame';
import type { Analysis } from './analyse';
import { FIELD, HIT_LENGTH } from './hits';
import type { GroupOutcome } from './outcome';

function freeName(name: string, taken: readonly string[]): string {
  return taken.includes(name) ? freeName(`${name}.`, taken) : name;
}

function squareOf(outcome: GroupOutcome, size: number): Column[] {
  const columns = Array.from({ length: size }, () => new Float64Array(size).fill(NaN));
  for (const hits of outcome.hits) {
    for (let at = 0; at < hits.length; at += HIT_LENGTH) {
      const [a, b] = [hits[at + FIELD.a], hits[at + FIELD.b]];
      columns[a][b] = columns[b][a] = hits[at + FIELD.r];
      columns[a][a] = columns[b][b] = 1;
    }
  }
  return columns.map(Column.ofNumbers);
}

/** A square for each group. `heading` is that of the column of names. */
export function matrixOf({ groups, signals, notes }: Analysis, heading: string): Frame {
  const names = groups[0]?.names ?? signals;
  const label = freeName(heading, names);
  const labels = Column.from(names);
  const header = groups.length > 1 ? [freeName('group', names), label, ...names] : [label, ...names];
  const squares = groups.map((outcome) => {
    const group = groups.length > 1 ? [Column.from([outcome.group]).repeat(names.length)] : [];
    return new Frame(header, [...group, labels, ...squareOf(outcome, names.length)]);
  });
  const empty = new Frame(
    header,
    header.map(() => Column.from([])),
  );
  return concatFrames(squares.length > 0 ? squares : [empty]).withNotes(notes);
}
