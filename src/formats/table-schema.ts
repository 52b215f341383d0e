import { Column } from '../frame/column';
import { type ColumnType, valuesOf } from '../frame/column-data';
import { Frame } from '../frame/frame';
import { KeyVal } from '../frame/keyval';

/** The columns of a whole input, for formats whose files each declare their own. */
export interface TableSchema {
  readonly names: readonly string[];
  readonly types: readonly ColumnType[];
}

/** A `null` type is that of a column declared to hold nothing. */
export type Declared = readonly (readonly [name: string, type: ColumnType | null])[];

/** Matches columns by name. One whose type differs between files becomes `any`, with a note. */
export function unite(files: readonly Declared[], notes: string[]): TableSchema {
  const found = new Map<string, Set<ColumnType>>();
  for (const [name, type] of files.flat()) {
    const types = found.get(name) ?? new Set();
    found.set(name, type ? types.add(type) : types);
  }
  if (files.some((columns) => columns.length < found.size)) {
    notes.push('The files differ in their columns, which were matched by name. What a file lacks is missing.');
  }
  const types = [...found].map(([name, kinds]): ColumnType => {
    if (kinds.size <= 1) return [...kinds][0] ?? 'number';
    notes.push(`Column '${name}' holds ${[...kinds].join(' and ')} in different files. Its values keep their types.`);
    return 'any';
  });
  return { names: [...found.keys()], types };
}

/** One chunk under the input's schema. `columnOf` gives `null` for a column that the file lacks. */
export function conform(
  { names, types }: TableSchema,
  length: number,
  columnOf: (name: string) => Column | null,
): KeyVal {
  const vectors = names.map((name, index) => {
    const column = columnOf(name) ?? Column.missing(types[index], length);
    if (column.type === types[index]) return column;
    return Column.lazy('any', length, () => ({ type: 'any', values: valuesOf(column.data) }));
  });
  return KeyVal.of(null, new Frame(names, vectors, length));
}

/** Long integers are kept as text, since a double would round them. */
export function longIntegerNote(name: string): string {
  return `Column '${name}' has integers too long for a number to hold exactly, so it was read as text.`;
}

/** A frame has no name twice, so repeated ones become `v_2`. `fillIn` names the empty ones. */
export function distinctNames(names: readonly string[], fillIn?: (index: number) => string): string[] {
  const taken = new Set(names);
  const nextCopy = new Map<string, number>();
  return names.map((given, index) => {
    const stem = given || (fillIn?.(index) ?? given);
    let name = stem;
    let copy = nextCopy.get(stem) ?? 2;
    if (nextCopy.has(stem) || stem !== given) while (taken.has(name)) name = `${stem}_${copy++}`;
    nextCopy.set(stem, copy);
    taken.add(name);
    return name;
  });
}
