import { printableLines } from '../../common/printable';
import type { TaskContext } from '../../job/logic';

const KEPT_LINES = 20;
const LONGEST_LINE = 2000;

/** Reads a program's standard error: counters, status, and the last lines for when it fails. */
export class Reporter {
  private readonly lastLines: string[] = [];
  private unfinished = '';

  constructor(private readonly context: TaskContext) {}

  take(text: string): void {
    const lines = (this.unfinished + text).split(/\r\n?|\n/);
    this.unfinished = (lines.pop() as string).slice(0, LONGEST_LINE);
    const logged = lines.filter((line) => line !== '' && !this.report(line));
    if (logged.length === 0) return;
    console.error('%s', printableLines(logged.join('\n')));
    this.lastLines.push(...logged.slice(-KEPT_LINES).map((line) => line.slice(0, LONGEST_LINE)));
    this.lastLines.splice(0, this.lastLines.length - KEPT_LINES);
  }

  /** Ends a sentence about the program's failure. */
  lastWords(): string {
    return this.lastLines.length === 0 ? '' : ` Its standard error ends with:\n${this.lastLines.join('\n')}`;
  }

  /** Returns whether the line was a report. */
  private report(line: string): boolean {
    const [, kind, text] = /^reporter:(counter|status):(.*)$/.exec(line) ?? [];
    if (kind === 'status') this.context.status(text.trim());
    if (kind !== 'counter') return kind !== undefined;
    const counter = /^([^,]*),([^,]*),([-+]?\d+)$/.exec(text.trim());
    if (counter) this.context.count(counter[1], counter[2], Number(counter[3]));
    else this.context.note('A reporter:counter line was dropped. It takes group,name,amount with a whole amount.');
    return true;
  }
}
