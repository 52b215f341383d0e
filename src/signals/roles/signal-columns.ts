import { TsmrError } from '../../common/errors';
import type { Frame } from '../../frame/frame';
import { LABEL_NAME, plainName } from './column-names';
import { listNames } from './list-names';
import type { Roles } from './roles';
import { isZeroOrOne } from './sample-evidence';

export function checkSignal(sample: Frame, name: string): void {
  const column = sample.col(name);
  const stranger =
    column.type === 'text' || column.type === 'any'
      ? column.toArray().find((cell) => cell !== null && typeof cell !== 'number')
      : undefined;
  if (stranger === undefined && column.type !== 'text') return;
  throw new TsmrError(
    'BAD_DATA',
    `Column '${name}' cannot be a signal, since it holds text${stranger === undefined ? '' : ` such as '${stranger}'`}. ` +
      'If that stands for a missing reading, name it in the `missing` option.',
  );
}

/** Like a column of true and false, it says what became of the device, and was not measured. */
export function isLabel(sample: Frame, name: string): boolean {
  return LABEL_NAME.test(plainName(name)) && isZeroOrOne(sample.col(name));
}

/** A reader keeps a column such as `21.5 kPa` as text, and the user would wonder why it is in no finding. */
export function numbersAsText(sample: Frame, names: readonly string[]): string[] {
  const isNumberLike = (cell: unknown): boolean => /^\W?[-+]?\d[\d.,]*(\s?[^\d\s]{1,6})?$/.test(String(cell));
  const suspects = names.filter((name) => {
    const cells = sample.col(name).type === 'text' || sample.col(name).type === 'any' ? sample.col(name).toArray() : [];
    return cells.filter(isNumberLike).length > cells.length / 2;
  });
  if (suspects.length === 0) return [];
  return [
    `Text is no signal, even where it is mostly numbers: ${listNames(suspects)}. The \`types\` and \`missing\` options can make it one.`,
  ];
}

export function passedOverNotes(bookkeeping: readonly string[], labels: readonly string[]): string[] {
  const notes: string[] = [];
  if (bookkeeping.length > 0)
    notes.push(`Times, row counters and ids are not signals: ${listNames(bookkeeping)}. \`columns\` can ask for them.`);
  if (labels.length > 0) {
    notes.push(
      `Labels of 0 and 1 are not signals: ${listNames(labels)}. \`columns\` can ask for them, and in ` +
        'findCorrelations `reference` finds what goes with one.',
    );
  }
  return notes;
}

/** `subject` is what needs them, and `wayOut` replaces the usual advice. */
export function checkSignalCount(subject: string, fewest: 1 | 2, roles: Roles, wayOut?: string): void {
  const { signals, files, passedOver } = roles;
  if (signals.length >= (files === 'signals' ? 1 : fewest)) return;
  const found = signals.length === 0 ? 'none' : `only ${listNames(signals)}`;
  const advice = 'A signal is a column of numbers; `columns` chooses them, and `tsmr head` shows how a file is read.';
  const need = `${subject} needs ${fewest === 1 ? 'a signal' : 'two signals'}, but there is ${found}.`;
  throw new TsmrError('BAD_DATA', [need, wayOut ?? advice, ...passedOver].join(' '));
}
