import { formatCount } from '../../common/units';
import { MIN_PAIRS } from '../pearson';
import { listNames } from '../roles/list-names';
import { deviceName } from '../series/device-series';
import type { GroupOutcome } from './outcome';

function flatNotes(groups: readonly GroupOutcome[], signals: readonly string[]): string[] {
  const flatIn = new Map<string, GroupOutcome[]>();
  for (const outcome of groups) {
    for (const signal of outcome.flat) {
      const name = (outcome.names ?? signals)[signal];
      flatIn.getOrInsert(name, []).push(outcome);
    }
  }
  const always = [...flatIn].filter(([, where]) => where.length === groups.length).map(([name]) => name);
  const sometimes = [...flatIn].filter(([, where]) => where.length < groups.length);
  const devices = [...new Set(sometimes.flatMap(([, where]) => where))].map(({ group }) => deviceName(group));
  const reason = 'No correlation is defined for a flat signal, one that is constant:';
  return [
    ...(always.length > 0 ? [`${reason} ${listNames(always)}.`] : []),
    ...(sometimes.length > 0
      ? [`${reason} ${listNames(sometimes.map(([name]) => name))} in ${listNames(devices)}.`]
      : []),
  ];
}

/** Why some pairs have no r. */
export function undefinedNotes(groups: readonly GroupOutcome[], signals: readonly string[]): string[] {
  const notes = flatNotes(groups, signals);
  const unmatched = groups.reduce((total, outcome) => total + outcome.unmatched, 0);
  const reason = `fewer than ${MIN_PAIRS} readings at the same times, or one signal is flat on them`;
  if (unmatched > 0) {
    notes.push(
      `No correlation is defined for ${formatCount(unmatched)} ${unmatched === 1 ? 'pair' : 'pairs'}: there are ${reason}. ` +
        '`every` pairs readings that were taken at different times.',
    );
  } else if (notes.length === 0 && groups.every(({ tests }) => tests === 0)) {
    notes.push(`No correlation is defined for any pair: there are ${reason}.`);
  }
  return notes;
}
