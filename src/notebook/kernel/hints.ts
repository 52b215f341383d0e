// The way out of the type errors that habits from pandas, danfo and rmr2 lead to.

type Ways = readonly (readonly [names: string, way: string])[];

const OF_FRAMES: Ways = [
  ['length size', 'The number of rows is `numRows`.'],
  ['corr', 'Use `await correlationMatrix(frame)`, or `await findCorrelations(frame)` for the strong pairs.'],
  ['info isNa isna isnull', '`dtypes` has the types, and `describe()` counts the missing values.'],
  ['print show', 'A frame that ends a cell is shown. Elsewhere, use `display(frame)`.'],
  ['plot hist', 'Use `plot.line(frame)`, `plot.scatter`, `plot.histogram` or `plot.bar`.'],
  ['query where loc', "Choose rows with `filter((row) => row.temp > 80)`, and columns with `select('a', 'b')`."],
  ['iloc', 'Choose rows by position with `slice(start, end)`.'],
  ['values rows iterrows forEach map', '`toObjects()` gives the rows as an array.'],
  ['assign apply mutate withColumn', "Use `addColumn('name', (row) => ...)`."],
  ['join', "Use `merge(other, { on: 'key' })`."],
  ['to_csv to_parquet toParquet save', "Use `await frame.write('name.csv')`."],
  [
    'mean sum min max std median count',
    "Use `describe()`, or one column, as in `col('temp').mean()`. `resample` and `rolling` give means, or their option `statistic`.",
  ],
];

const OF_COLUMNS: Ways = [
  ['values tolist to_list', 'Use `toArray()`, or `numbers()` for a typed array.'],
  ['corr', 'Use `cor(x, y)`.'],
  ['plot hist', 'Use `plot.line(column)` or `plot.histogram(column)`.'],
  ['rolling resample', "That is a method of the frame, as in `frame.rolling(3).col('temp')`."],
  ['apply round astype asType', 'Use `map((value) => ...)`.'],
];

const OF_VALUES: Ways = [
  [
    'mean sum min max std median count',
    'Plain values arrive as an array. `Column.from(values)` has the summaries, which skip missing values.',
  ],
];

const BY_NAME = "A column is `col('name')`.";

const wayOf = (ways: Ways, name: string): string | undefined =>
  ways.find(([names]) => names.split(' ').includes(name))?.[1];

function forProperty(name: string, type: string, hasSuggestion: boolean): string | undefined {
  if (type === 'Column') return wayOf(OF_COLUMNS, name);
  if (type === 'GroupedFrame')
    return "Name the columns in the summary, as in `mean('temp')` or `agg({ temp: 'max' })`.";
  if (type !== 'Frame' && type !== 'Values') return undefined;
  if (name === 'column') return BY_NAME;
  return wayOf(type === 'Frame' ? OF_FRAMES : OF_VALUES, name) ?? (hasSuggestion ? undefined : BY_NAME);
}

const OTHERS: readonly (readonly [RegExp, string])[] = [
  [/(on|of) type 'Promise</, 'That is a promise: put `await` before the call that made it.'],
  [/Cannot find name '(read_?(csv|json|parquet)|pd|dfd)'/i, 'Files are read with `await readFrame(path)`.'],
  [/^Argument of type '\{ input: /, 'The arguments go by position: `mapreduce(input, map, reduce, { output })`.'],
  [/^Operator .* types 'Column' and/, 'Columns have methods for that, such as `gt(10)`, `add(1)` and `and(other)`.'],
  [/^Type 'Frame' must have a '\[Symbol.iterator\]/, '`toObjects()` gives the rows as an array.'],
  [
    /'(sep|separator|delimiter|decimal|header|names|missing|na_values|types|encoding|timeFormat|timeZone)' does not exist in type '\w*Options/,
    "Options for reading go in the format, as in `{ inputFormat: csv({ separator: ';' }) }`.",
  ],
];

/** What to type instead, for a message of the type checker. */
export function hintFor(message: string): string | undefined {
  const [, name, type] = /^Property '(.+)' does not exist on type '(\w+)'/.exec(message) ?? [];
  if (type) return forProperty(name, type, message.includes('Did you mean'));
  return OTHERS.find(([pattern]) => pattern.test(message))?.[1];
}
