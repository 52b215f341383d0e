import { inspect } from 'node:util';
import type { Command } from 'commander';
import { checkInteger } from '../common/options';
import { printable } from '../common/printable';
import { formatBytes, formatCount } from '../common/units';
import { describeDialect } from '../formats/csv/describe';
import { cellText } from '../frame/cell-text';
import { Frame } from '../frame/frame';
import { describeInput, type PlannedInput } from '../mapreduce/planned-input';
import { parseNumber } from './flag-values';
import { addJsonFlag, type OutputFlags, printFrame, printJson, printLine, printNotes } from './output';
import { addReadFlags, type ReadFlags, readOptions } from './read-flags';

interface Flags extends ReadFlags, OutputFlags {
  readonly rows: number;
}

const EXAMPLES = `
Examples:
  tsmr head logger.csv
  tsmr head air.csv --missing -200 --time-zone Europe/Rome
  tsmr head auth.log --pattern '(?<host>\\S+) sshd\\[(?<pid>\\d+)\\]: (?<message>.*)'`;

/** Beyond this many, columns are listed one to a line, since a table would wrap. */
const MOST_TABLE_COLUMNS = 12;

function describe(input: PlannedInput): { files: string[]; format: string; dialect: object } {
  const [{ format, plan }] = input.fileSections;
  const dialect = format.name === 'csv' ? describeDialect(plan as Parameters<typeof describeDialect>[0]) : {};
  return { files: input.files.map((file) => file.path), format: format.name, dialect };
}

function printDescription(input: PlannedInput): void {
  const { files, format, dialect } = describe(input);
  const size = formatBytes(input.files.reduce((total, file) => total + file.size, 0));
  const more = files.length > 1 ? ` and ${formatCount(files.length - 1)} more` : '';
  printLine(printable(`${files[0]}${more}: ${format}, ${size}`));
  const facts = Object.entries(dialect).map(([name, value]) => `${name} ${inspect(value)}`);
  if (facts.length > 0) printLine(printable(facts.join(', ')));
  printLine();
}

/** A row for each column: its name, its type and its first values. */
function sideways(frame: Frame): Frame {
  const values = Array.from({ length: frame.numRows }, (_, row) => [
    `row ${row + 1}`,
    frame.vectors.map((column) => cellText(column, row)),
  ]);
  const type = frame.vectors.map((column) => column.type);
  return Frame.from({ column: frame.columns, type, ...Object.fromEntries(values) }).withNotes(frame.notes);
}

async function head(inputs: string[], flags: Flags): Promise<void> {
  checkInteger('rows', flags.rows, 0);
  const input = await describeInput(inputs, readOptions(flags));
  const frame = await input.head(flags.rows).catch((error: unknown) => {
    // How the file was understood is the best help with a row that does not fit.
    if (!flags.json) printDescription(input);
    printNotes(input.notes);
    throw error;
  });
  if (flags.json) {
    const columns = frame.columns.map((name) => ({ name, type: frame.col(name).type }));
    return printJson({ ...describe(input), columns, rows: frame.toObjects(), notes: frame.notes });
  }
  printDescription(input);
  if (frame.columns.length > MOST_TABLE_COLUMNS) await printFrame(sideways(frame));
  else await printFrame(frame, {}, { types: true });
}

export function define(command: Command): void {
  command
    .argument('<input...>', 'files, folders or quoted globs')
    .option('-n, --rows <count>', 'rows to show', parseNumber, 5)
    .addHelpText('after', EXAMPLES)
    .action(head);
  for (const addFlags of [addJsonFlag, addReadFlags]) addFlags(command);
}
