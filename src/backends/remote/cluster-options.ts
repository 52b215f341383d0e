import { badOption, checkChoice, checkOptionNames } from '../../common/options';

/** What `spark()` and `hadoop()` both take. */
export interface ClusterOptions {
  /** The cluster's settings, such as a queue or the memory of a task. */
  readonly properties?: Readonly<Record<string, string | number | boolean>>;
  /** How a worker starts Node: a name on its PATH, an absolute path, or a path into one of `archives`. */
  readonly node?: string;
  /** Archives for the cluster to unpack beside each task, each as `uri#folder`. */
  readonly archives?: readonly string[];
  /** Whether workers see this machine's files, `TSMR_HOME` among them, under the same paths. */
  readonly sharedDisk?: boolean;
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';

/** `texts` names the backend's own options that are strings. */
export function checkClusterOptions(caller: string, options: ClusterOptions, texts: string[]): void {
  checkOptionNames(caller, options, [...texts, 'properties', 'node', 'archives', 'sharedDisk']);
  for (const name of [...texts, 'node']) {
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined && !isText(value)) throw badOption(name, value, 'a string');
  }
  const { properties = {}, archives = [], sharedDisk } = options;
  checkChoice('sharedDisk', sharedDisk, [true, false]);
  if (!Array.isArray(archives) || !archives.every(isText)) throw badOption('archives', archives, 'an array of strings');
  const isTable = typeof properties === 'object' && properties !== null && !Array.isArray(properties);
  if (!isTable) throw badOption('properties', typeof properties, 'an object of names and values');
  for (const [name, value] of Object.entries(properties)) {
    if (!['string', 'number', 'boolean'].includes(typeof value))
      throw badOption(name, value, 'a string, number or boolean');
  }
}

/** `--conf a=1 --conf b=2`, or the same with `-D`. */
export function propertyFlags(flag: string, properties: NonNullable<ClusterOptions['properties']>): string[] {
  return Object.entries(properties).flatMap(([name, value]) => [flag, `${name}=${value}`]);
}
