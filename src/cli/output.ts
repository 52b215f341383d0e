import type { Command } from 'commander';
import { printable } from '../common/printable';
import type { Frame } from '../frame/frame';
import { type TextTableOptions, textTable } from '../frame/text-table';
import { withFlagHints } from './flag-hints';

// Results go to standard output. Everything else goes to standard error, so that a pipe carries results alone.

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
  printLine(JSON.stringify(value, null, 2).split('\n').map(printable).join('\n'));
}

export function printNotes(notes: readonly string[]): void {
  for (const note of notes) process.stderr.write(`note: ${printable(withFlagHints(note))}\n`);
}

/** A frame's notes, and then all its rows: as a table, or with `json` as an array of objects. */
export function printFrame(frame: Frame, { json }: OutputFlags = {}, table: TextTableOptions = {}): void {
  printNotes(frame.notes);
  if (json) printJson(frame.toObjects());
  else printLine(textTable(frame, { maxRows: Infinity, maxColumns: Infinity, ...table }));
}
