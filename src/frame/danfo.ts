import { TsmrError } from '../common/errors';
import type { Cell } from './column';
import type { Frame } from './frame';

/** A danfo `DataFrame`. Only its shape is named here, so that the package stays optional. */
export interface DanfoFrame {
  readonly columns: string[];
  readonly getColumnData: Cell;
  readonly [member: string]: Cell;
}

const PACKAGE = 'danfojs-node';

// By shape, since the user's copy of danfo need not be the one that we would load.
function danfoKind(value: unknown): 'frame' | 'series' | null {
  if (typeof value !== 'object' || value === null || !('$isSeries' in value && 'getColumnData' in value)) return null;
  return value.$isSeries ? 'series' : 'frame';
}

export function isDanfoFrame(value: unknown): value is DanfoFrame {
  return danfoKind(value) === 'frame';
}

export function isDanfoSeries(value: unknown): value is { values: unknown[] } {
  return danfoKind(value) === 'series';
}

export function danfoColumns(frame: DanfoFrame): [string, unknown[]][] {
  const columns: unknown[][] = frame.getColumnData;
  return frame.columns.map((name, index) => [String(name), columns[index] ?? []]);
}

function findDanfo(): string {
  try {
    // The kernel is installed apart from the notebook's own packages, so look beside the notebook first.
    return require.resolve(PACKAGE, { paths: [process.cwd(), __dirname] });
  } catch (cause) {
    const install = `npm install --ignore-scripts ${PACKAGE}@1.1.2`;
    throw new TsmrError('MISSING_DEPENDENCY', `toDanfo() needs danfo. Run \`${install}\` in this folder.`, { cause });
  }
}

export function toDanfo(frame: Frame): DanfoFrame {
  const { DataFrame } = require(findDanfo());
  // danfo has no time type, and reads ISO text as dates. Its missing number is NaN.
  const columns = frame.vectors.map((column): unknown[] => {
    if (column.type === 'number') return Array.from(column.numbers());
    return column.type === 'time' ? column.toArray().map((time) => time?.toISOString() ?? null) : column.toArray();
  });
  // By rows, because an object of columns would put names such as '2' first.
  const rows = Array.from({ length: frame.numRows }, (_, row) => columns.map((values) => values[row]));
  return new DataFrame(rows, { columns: [...frame.columns] });
}
