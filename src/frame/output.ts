import type { Frame } from './frame';

export interface WriteOptions {
  /** Such as `csv({ separator: ';' })`. By default it follows from the file's name. */
  readonly outputFormat?: { readonly name: string; readonly options: object };
  /** Whether to replace a file that exists. */
  readonly overwrite?: boolean;
}

/** @internal Formats and storage lie above this folder, so they register how a frame is written. */
export const frameOutput = {} as {
  toCSV(frame: Frame, options: object): string;
  write(frame: Frame, path: string, options: WriteOptions): Promise<void>;
};
