/** How the path of a file becomes the name of a device or signal. */
export interface FileNaming {
  /** The length of the folder's path that all the files share. */
  readonly rootLength: number;
  /** Whether a date or a part number belongs to the name. Without it, a device's files have one name. */
  readonly whole: boolean;
}

const ENDING = /(\.(gz|csv|tsv|txt|log|dat|jsonl?|ndjson|parquet|arrow)(\.\d+)?)+$/i;
const DATE =
  /(?<!\d)(19|20)\d\d(([-_./]?)(0[1-9]|1[0-2])\3(0[1-9]|[12]\d|3[01])([-_T ]?\d\d([-_:]?\d\d){0,2}Z?)?|[-_/](0[1-9]|1[0-2]))(?!\d)/g;
const PART = /(?<![a-z])(part|chunk|shard|split|day|week|month)(-[mr])?[-_]?\d+.*$/i;

export function fileNaming(paths: readonly string[], whole: boolean): FileNaming {
  let shared = paths[0] ?? '';
  for (const path of paths) while (!path.startsWith(shared)) shared = shared.slice(0, -1);
  return { rootLength: Math.max(shared.lastIndexOf('/'), shared.lastIndexOf('\\')) + 1, whole };
}

export function fileLabel(path: string, { rootLength, whole }: FileNaming): string {
  const name = path.slice(rootLength).replaceAll('\\', '/').replace(ENDING, '');
  if (whole) return name;
  const undated = name.replace(DATE, '').replace(PART, '');
  return undated === name ? name : undated.replace(/^[-_./ ]+|[-_./ ]+$/g, '');
}
