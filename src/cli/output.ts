import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import { printable, printableLines } from '../common/printable';
import type { Frame } from '../frame/frame';
import { type TextTableOptions, textTable } from '../frame/text-table';
import { interruptSignal } from './exit';
import { withFlagHints } from './flag-hints';

// Results go to standard output. Everything else goes to standard error, so that a pipe carries results alone.

/** A result may be longer than a string can be, so it is printed in parts of this many cells. */
const CELLS_AT_ONCE = 2 ** 19;
const ON_A_TERMINAL = { maxRows: 1000, maxColumns: 40 };

export interface OutputFlags {
  readonly json?: boolean;
}

export function addJsonFlag(command: Command): Command {
  return command.option('--json', 'print the result as JSON, for programs');
}

/** The caller makes users' text `printable`. */
export function printLine(text = ''): void {
  process.stdout.write(`${text}\n`);
}

/** Times become ISO 8601 text, and undefined numbers `null`. */
export function printJson(value: unknown): void {
  // JSON escapes only some of the characters that a terminal obeys. The escapes of `printable` are JSON's too.
  printLine(printableLines(JSON.stringify(value, null, 2)));
}

export function printNotes(notes: readonly string[]): void {
  for (const note of notes) process.stderr.write(`note: ${printable(withFlagHints(note))}\n`);
}

async function* partsOf(frame: Frame): AsyncGenerator<Frame> {
  const rows = Math.ceil(CELLS_AT_ONCE / (frame.columns.length + 1));
  yield frame.slice(0, rows);
  for (let start = rows; start < frame.numRows; start += rows) {
    // Only in a pause are Ctrl-C and a closed pipe noticed.
    await setImmediate(undefined, { signal: interruptSignal() });
    yield frame.slice(start, start + rows);
  }
}

async function printRowsAsJson(frame: Frame): Promise<void> {
  let before = '[\n  ';
  for await (const part of partsOf(frame)) {
    const rows = part.toObjects().map((row) => JSON.stringify(row));
    process.stdout.write(before + printableLines(rows.join(',\n  ')));
    before = ',\n  ';
  }
  printLine('\n]');
}

async function printTable(frame: Frame, { types }: TextTableOptions): Promise<void> {
  const { maxRows, maxColumns } = ON_A_TERMINAL;
  if (process.stdout.isTTY && (frame.numRows > maxRows || frame.columns.length > maxColumns)) {
    printLine(textTable(frame, { ...ON_A_TERMINAL, types }));
    printNotes(['The middle of the table is left out. A file or a pipe gets all of it.']);
    return;
  }
  let isFirst = true;
  for await (const part of partsOf(frame)) {
    const table = textTable(part, { maxRows: Infinity, maxColumns: Infinity, types });
    printLine(isFirst ? table : table.replace(/^.*?─\n/s, ''));
    isFirst = false;
  }
}

/** A frame's notes, and then its rows: as a table, or with `json` as an array of objects. */
export async function printFrame(
  frame: Frame,
  { json }: OutputFlags = {},
  table: TextTableOptions = {},
): Promise<void> {
  printNotes(frame.notes);
  if (!json) await printTable(frame, table);
  else if (frame.numRows > 0) await printRowsAsJson(frame);
  else printJson([]);
}
