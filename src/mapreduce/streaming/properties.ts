import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import { MINUTE_MS } from '../../common/units';
import { parseKeyFields } from './key-fields';
import type { Cut, KeyFields, StreamingSpec } from './spec';

export const REDUCERS = 'mapreduce.job.reduces';
export const PARTITIONER = 'mapred.partitioner.class';
const COMPARATOR = 'mapreduce.job.output.key.comparator.class';
const PARTITION_OPTIONS = 'mapreduce.partition.keypartitioner.options';
const SORT_OPTIONS = 'mapreduce.partition.keycomparator.options';
const KEY_SEPARATOR = 'mapreduce.map.output.key.field.separator';
const OUTPUT_SEPARATOR = 'mapreduce.output.textoutputformat.separator';
const COMPRESS = 'mapreduce.output.fileoutputformat.compress';
const TIMEOUT = 'mapreduce.task.timeout';

/** The names of Hadoop 1, which Hadoop still takes. */
const RENAMED = new Map([
  ['mapred.reduce.tasks', REDUCERS],
  ['mapred.output.key.comparator.class', COMPARATOR],
  ['mapred.text.key.partitioner.options', PARTITION_OPTIONS],
  ['mapred.text.key.comparator.options', SORT_OPTIONS],
  ['map.output.key.field.separator', KEY_SEPARATOR],
  ['mapred.textoutputformat.separator', OUTPUT_SEPARATOR],
  ['mapred.output.compress', COMPRESS],
  ['mapred.task.timeout', TIMEOUT],
]);

/** These would change the result, so any value but the usual one is refused and not passed over. */
const FIXED = Object.entries({
  'stream.map.input': 'text',
  'stream.map.output': 'text',
  'stream.reduce.input': 'text',
  'stream.reduce.output': 'text',
  'stream.non.zero.exit.is.failure': 'true',
  'textinputformat.record.delimiter': '\n',
  [COMPRESS]: 'false',
});

/** A job's `-D` options. */
export class Properties {
  private readonly values = new Map<string, string>();

  constructor(given: ReadonlyMap<string, string>) {
    for (const [name, value] of given) this.values.set(name, value).set(RENAMED.get(name) ?? name, value);
    for (const [name, usual] of FIXED) {
      const value = this.values.get(name) ?? usual;
      if (value !== usual) throw new TsmrError('BAD_ARGUMENT', `${name}=${value} is not supported. Leave it out.`);
    }
  }

  /** The separator after a line's offset, if the mapper is to see offsets. */
  afterOffset(): string | undefined {
    const ignoresKey = this.values.get('stream.map.input.ignoreKey') !== 'false';
    return ignoresKey ? undefined : this.separator('stream.map.input.field.separator');
  }

  /** Everything in a spec that properties decide. */
  spec(): Omit<StreamingSpec, 'mapper' | 'combiner' | 'reducer'> {
    const reducers = this.count(REDUCERS, 0) ?? 1;
    const partitionFields = this.count('num.key.fields.for.partition', 1);
    const partitionOptions = partitionFields ? `-k1,${partitionFields}` : this.values.get(PARTITION_OPTIONS);
    const exported: [string, string][] = [[REDUCERS, String(reducers)], ...this.values];
    return {
      reducers,
      mapCut: this.cut('map'),
      reduceCut: this.cut('reduce'),
      reduceInputSeparator: this.separator('stream.reduce.input.field.separator'),
      outputSeparator: this.separator(OUTPUT_SEPARATOR),
      partitionBy: this.keyFields(PARTITIONER, 'KeyFieldBasedPartitioner', PARTITION_OPTIONS, partitionOptions),
      sortBy: this.keyFields(COMPARATOR, 'KeyFieldBasedComparator', SORT_OPTIONS, this.values.get(SORT_OPTIONS)),
      silenceMs: Math.min(this.count(TIMEOUT, 0) ?? 10 * MINUTE_MS, 2 ** 31 - 1),
      environment: Object.fromEntries(exported.map(([name, value]) => [name.replace(/[^a-z\d]/gi, '_'), value])),
    };
  }

  private count(name: string, least: number): number | undefined {
    const text = this.values.get(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text.trim()) && Number(text) >= least) return Number(text);
    throw badOption(name, text, `a whole number of ${least} or more`);
  }

  private separator(name: string): string {
    const text = this.values.get(name) ?? '\t';
    if (text === '' || /[\r\n]/.test(text)) throw badOption(name, text, 'some text without a line break');
    return Buffer.from(text).toString('latin1');
  }

  private cut(stage: 'map' | 'reduce'): Cut {
    return {
      separator: this.separator(`stream.${stage}.output.field.separator`),
      keyFields: this.count(`stream.num.${stage}.output.key.fields`, 1) ?? 1,
    };
  }

  private keyFields(classProperty: string, className: string, property: string, options = ''): KeyFields | null {
    const chosen = this.values.get(classProperty);
    if (chosen === undefined || (classProperty === PARTITIONER && chosen.endsWith('.HashPartitioner'))) return null;
    if (chosen.split('.').at(-1) !== className) {
      throw new TsmrError('BAD_ARGUMENT', `The class ${chosen} is not supported. Only ${className} is.`);
    }
    return { separator: this.separator(KEY_SEPARATOR), fields: parseKeyFields(property, options) };
  }
}
