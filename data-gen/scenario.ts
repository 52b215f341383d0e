export interface Size {
  readonly devices: number;
  /** For each device. */
  readonly rows: number;
  readonly signals: number;
}

export interface Settings extends Size {
  readonly seed: number;
}

/** One file, and the plain data that its task needs beside the settings. */
export interface FilePlan<Detail> {
  readonly name: string;
  readonly detail: Detail;
}

export interface Scenario<Truth, Detail> {
  readonly defaults: Size;
  /** `null` when the columns are fixed. */
  readonly fewestSignals: number | null;
  /** Decides what to plant where. */
  plan(settings: Settings): { truth: Truth; files: FilePlan<Detail>[] };
  /** One file's content. Each chunk is overwritten by the next. */
  write(detail: Detail, settings: Settings): Iterable<Uint8Array>;
}

/** `count` names from `<prefix>001` on, padded so that they sort in order. */
export function numberedNames(prefix: string, count: number): string[] {
  const width = Math.max(3, String(count).length);
  return Array.from({ length: count }, (_, index) => prefix + String(index + 1).padStart(width, '0'));
}
