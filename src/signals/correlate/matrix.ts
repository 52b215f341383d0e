import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { rowNumbers } from '../../frame/sort-numbers';
import type { Analysis } from './analyse';
import { FIELD, HIT_LENGTH } from './hits';
import type { GroupOutcome } from './outcome';

function freeName(name: string, taken: readonly string[]): string {
  return taken.includes(name) ? freeName(`${name}.`, taken) : name;
}

/** Writes a group's square into the columns, from the row `top` on. */
function fillSquare(outcome: GroupOutcome, columns: readonly Float64Array[], top: number): void {
  for (const hits of outcome.hits) {
    for (let at = 0; at < hits.length; at += HIT_LENGTH) {
      const a = hits[at + FIELD.a];
      const b = hits[at + FIELD.b];
      columns[a][top + b] = columns[b][top + a] = hits[at + FIELD.r];
      columns[a][top + a] = columns[b][top + b] = 1;
    }
  }
}

/** A square for each group. `heading` is that of the column of names. */
export function matrixOf({ groups, signals, notes }: Analysis, heading: string): Frame {
  const names = groups[0]?.names ?? signals;
  const rows = groups.length * names.length;
  const columns = names.map(() => new Float64Array(rows).fill(NaN));
  for (const [index, outcome] of groups.entries()) fillSquare(outcome, columns, index * names.length);
  const header = [freeName(heading, names), ...names];
  const vectors = [Column.from(names).repeat(rows), ...columns.map(Column.ofNumbers)];
  if (groups.length > 1) {
    const owners = rowNumbers(rows).map((row) => row / names.length);
    header.unshift(freeName('group', names));
    vectors.unshift(Column.from(groups.map(({ group }) => group)).take(owners));
  }
  return new Frame(header, vectors, rows, notes).materialize();
}
