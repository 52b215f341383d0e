import { sep } from 'node:path';
import { inspect, types } from 'node:util';
import type { Diagnostic } from 'tslab/dist/converter';
import { printableLines } from '../../common/printable';
import { userFrames } from '../../job/closure/stack';
import { hintFor } from './hints';

const CELL_PLACE = /In\[(\d+)\]:(\d+):(\d+)/;
const MOST_CAUSES = 5;

export const cellName = (count: number): string => `In[${count}]`;

const red = (text: string): string => `\x1b[31m${text}\x1b[0m`;

/** A cell that was not run, because it does not compile. */
export class TypeProblems {
  constructor(
    readonly problems: readonly Diagnostic[],
    readonly count: number,
  ) {}
}

/** The content of Jupyter's `error` message. */
export interface ErrorReport {
  readonly ename: string;
  readonly evalue: string;
  readonly traceback: string[];
}

export interface Sources {
  readonly folder: string;
  readonly cells: ReadonlyMap<number, string>;
}

/** A line of a cell with a mark under the place. Lines and columns count from 1. */
function excerpt(cell: string | undefined, line: number, column: number, width = 1): string[] {
  const text = cell?.split('\n')[line - 1];
  if (text === undefined) return [];
  const margin = `    ${line} | `;
  const indent = (margin + text.slice(0, column - 1)).replace(/[^\t]/g, ' ');
  return [
    margin + printableLines(text),
    indent + red('^'.repeat(Math.max(1, Math.min(width, text.length - column + 1)))),
  ];
}

function reportProblems({ problems, count }: TypeProblems, { cells }: Sources): ErrorReport {
  const traceback = problems.flatMap(({ start, end, messageText, fileName }, index) => {
    const message = printableLines(messageText);
    // The reasons for a problem follow it, each at the same place.
    if (problems[index - 1]?.start.offset === start.offset) return [`  ${message}`];
    const [line, column] = [start.line + 1, start.character + 1];
    return [
      `${red('TypeScriptError')}: ${message}`,
      `  at ${fileName ?? cellName(count)}:${line}:${column}`,
      ...(fileName ? [] : excerpt(cells.get(count), line, column, end.offset - start.offset)),
    ];
  });
  const hints = new Set(problems.flatMap(({ messageText }) => hintFor(messageText) ?? []));
  traceback.push(...hints);
  return { ename: 'TypeScriptError', evalue: problems[0].messageText, traceback };
}

function frameLines(stack: string, { folder, cells }: Sources): string[] {
  return userFrames(stack).flatMap((frame) => {
    const short = frame.trim().replace(folder + sep, '');
    const [place, count, line, column] = CELL_PLACE.exec(short) ?? [];
    if (!place) return [`  ${printableLines(short)}`];
    const name = /^at (?:async )?(?:Object\.)?(.+) \(/.exec(short)?.[1] ?? '<anonymous>';
    const within = /<anonymous>|^eval$/.test(name) ? '' : `, in ${printableLines(name)}`;
    return [`  at ${place}${within}`, ...excerpt(cells.get(Number(count)), Number(line), Number(column))];
  });
}

export function reportError(thrown: unknown, sources: Sources): ErrorReport {
  if (thrown instanceof TypeProblems) return reportProblems(thrown, sources);
  if (!types.isNativeError(thrown) && !(thrown instanceof Error)) {
    return { ename: 'Thrown', evalue: inspect(thrown), traceback: [`${red('Thrown')}: ${inspect(thrown)}`] };
  }
  const traceback: string[] = [];
  let error: unknown = thrown;
  for (let depth = 0; error instanceof Error && depth < MOST_CAUSES; depth++, error = error.cause) {
    const isNews = depth === 0 || !thrown.message.includes(error.message);
    if (isNews) traceback.push(`${depth > 0 ? 'Caused by ' : ''}${red(error.name)}: ${printableLines(error.message)}`);
    const frames = frameLines(String(error.stack), sources);
    if (!traceback.join('\n').includes(frames.join('\n'))) traceback.push(...frames);
  }
  return { ename: thrown.name, evalue: thrown.message, traceback };
}
