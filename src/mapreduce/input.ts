import { inspect } from 'node:util';
import { TsmrError } from '../common/errors';
import type { Format } from '../formats/format';
import { inferInputFormat } from '../formats/registry';
import { type DanfoFrame, isDanfoFrame } from '../frame/danfo';
import { Frame } from '../frame/frame';
import { KeyVal, keyval } from '../frame/keyval';
import { expandInput } from '../storage/expand';
import type { FileStatus } from '../storage/file-system';
import { Dataset } from './dataset';

/** A path, folder or glob, a dataset, data in memory, or an array of those. */
export type Input = SingleInput | readonly SingleInput[];
export type SingleInput = string | Dataset | Frame | KeyVal | DanfoFrame;

/** Files that are read under one plan, so that their columns and types agree. */
export interface FileSection {
  readonly files: readonly FileStatus[];
  readonly format: Format;
}

export type Section = FileSection | { readonly batch: KeyVal };

function notAnInput(input: unknown): TsmrError {
  const hint = input instanceof Promise ? 'Is an `await` missing?' : 'To use plain values, wrap them: keyval(values).';
  return new TsmrError(
    'BAD_ARGUMENT',
    `An input is a path, a Dataset, a Frame, a keyval, or an array of those, not ${inspect(input, { depth: 0 })}. ${hint}`,
  );
}

async function fileSection(paths: readonly string[], format: Format | undefined): Promise<FileSection> {
  const files: FileStatus[] = [];
  for (const path of paths) for (const file of await expandInput(path)) files.push(file);
  return { files, format: format ?? (await inferInputFormat(files)) };
}

/** A dataset knows its own format. Only one in a text or custom format can sensibly be read in another way. */
function formatOfDataset({ format }: Dataset, inputFormat: Format | undefined): Format | undefined {
  if (format.name === 'native') return format;
  return inputFormat ?? (format.name === 'custom' ? undefined : format);
}

export async function sectionsOf(input: Input, inputFormat: Format | undefined): Promise<Section[]> {
  const inputs: readonly unknown[] = Array.isArray(input) ? input : [input];
  if (inputs.length === 0) throw new TsmrError('BAD_ARGUMENT', 'The array of inputs is empty. Give at least one.');
  const sections: Section[] = [];
  let paths: string[] = [];
  for (const [index, each] of inputs.entries()) {
    if (typeof each === 'string') {
      paths.push(each);
      if (typeof inputs[index + 1] === 'string') continue;
      sections.push(await fileSection(paths, inputFormat));
      paths = [];
    } else if (each instanceof Dataset) {
      sections.push(await fileSection([each.path], formatOfDataset(each, inputFormat)));
    } else if (each instanceof KeyVal) {
      sections.push({ batch: each });
    } else if (each instanceof Frame || isDanfoFrame(each)) {
      sections.push({ batch: keyval(each) });
    } else {
      throw notAnInput(each);
    }
  }
  return sections;
}
