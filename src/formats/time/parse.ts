import { parseTimeText } from '../../frame/time-text';

/** How to read a date whose year does not come first in four digits. The values are the kernel's. */
export const DATE_ORDERS = { none: 0, dayFirst: 1, monthFirst: 2, yearFirst: 3 } as const;
export type DateOrder = keyof typeof DATE_ORDERS;

const ISO_BASIC = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;

/** Milliseconds since 1970, reading a time with no offset as UTC. NaN if the text is no time. */
export function parseWallTime(spelled: string, order: DateOrder): number {
  const text = spelled[8] === 'T' ? spelled.replace(ISO_BASIC, '$1-$2-$3T$4:$5:$6') : spelled;
  return parseTimeText(text, DATE_ORDERS[order]);
}
