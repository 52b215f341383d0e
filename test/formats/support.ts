import { join } from 'node:path';
import { Replan } from '#dist/src/formats/format';
import { inferInputFormat, readerOf, writerOf } from '#dist/src/formats/registry';
import { expandInput } from '#dist/src/storage/expand';
import { fileSystemOf } from '#dist/src/storage/registry';
import { scratchFolder } from '../support/files';

/** Writes batches to a new file, as a task does, and returns its path. */
export async function store(batches, format, { sortedByKey = false, folder = scratchFolder(), name = 'part' } = {}) {
  const writer = writerOf(format);
  const path = join(folder, name + writer.extension(format.options));
  const file = await fileSystemOf(path).create(path);
  const open = writer.open(file, format.options, { sortedByKey });
  for (const batch of batches) await open.write(batch);
  await open.finish();
  await file.close();
  return path;
}

/** Reads piece after piece on this thread, as the engine's tasks would, and keeps the chunks apart. */
export async function load(path, format?, splitSize = 2 ** 26) {
  const files = await expandInput(path);
  const { name, options } = format ?? (await inferInputFormat(files));
  const reader = readerOf({ name, options });
  for (const revisions = []; revisions.length < 10;) {
    const plan = await reader.plan({ files, options, splitSize, revisions });
    const result = { name, plan, revisions, chunks: [], notes: [...plan.notes], skipped: 0, examples: [] };
    const skip = (rows, example) => {
      result.skipped += rows;
      if (example) result.examples.push(example);
    };
    const context = { task: 0, count() {}, advance() {}, note: (text) => result.notes.push(text), skip };
    try {
      for (const piece of plan.pieces) {
        for await (const chunk of reader.read(piece, plan.shared, context)) result.chunks.push(chunk.materialize());
      }
      return { ...result, pairs: result.chunks.flatMap((chunk) => chunk.pairs()) };
    } catch (error) {
      if (!(error instanceof Replan)) throw error;
      revisions.push(error.revision);
    }
  }
  throw new Error('The plan never settled.');
}

export const valuesIn = async (...args) => (await load(...args)).pairs.map(([, value]) => value);
