import { csv, readFrame } from 'tsmr';
import { csvReader } from '#dist/src/formats/csv/reader';
import { Replan } from '#dist/src/formats/format';
import { expandInput } from '#dist/src/storage/expand';
import { writeFile } from '../support/files';

/** In the inputs of these tests, ` / ` is a line break. */
export const lines = (text) => text.replaceAll(' / ', '\n');

export const readText = (content, options = {}, job = {}) =>
  readFrame(writeFile('log.csv', typeof content === 'string' ? lines(content) : content), {
    inputFormat: csv(options),
    ...job,
  });

/** `{ name: values }`, with times as ISO 8601 text. */
export const columnsOf = (frame) =>
  Object.fromEntries(
    frame.columns.map((name) => [
      name,
      frame
        .col(name)
        .toArray()
        .map((cell) => (cell instanceof Date ? cell.toISOString() : cell)),
    ]),
  );

export const readColumns = async (content, options, job) => columnsOf(await readText(content, options, job));

const ignore = () => undefined;
export const quietContext = { task: 0, count: ignore, note: ignore, advance: ignore, skip: ignore };

/** The reader alone, on this thread, so that a property can afford thousands of pieces. */
export async function readPieces(path, options, splitSize, revisions = []) {
  const { pieces, shared } = await csvReader.plan({ files: await expandInput(path), options, splitSize, revisions });
  const columns = Object.fromEntries(shared.columns.map(({ name }) => [name, []]));
  try {
    for (const piece of pieces) {
      for await (const chunk of csvReader.read(piece, shared, quietContext)) {
        for (const [name, values] of Object.entries(columnsOf(chunk.values)))
          columns[name] = columns[name].concat(values);
      }
    }
  } catch (error) {
    if (!(error instanceof Replan) || revisions.length > 20) throw error;
    return readPieces(path, options, splitSize, [...revisions, error.revision]);
  }
  return columns;
}
