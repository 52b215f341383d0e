import { instantiate } from '../../simd/loader';

/** How to read a date whose year does not come first in four digits. The values are the kernel's. */
export const DATE_ORDERS = { none: 0, dayFirst: 1, monthFirst: 2, yearFirst: 3 } as const;
export type DateOrder = keyof typeof DATE_ORDERS;

const ISO_BASIC = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;

interface TimeKernels {
  parseTime(start: number, end: number, order: number): number;
  readonly hadOffset: { readonly value: number };
  readonly TEXT: { readonly value: number };
  readonly TEXT_BYTES: { readonly value: number };
}

let loaded: { kernels: TimeKernels; start: number; room: Uint8Array } | undefined;

function load(): NonNullable<typeof loaded> {
  const kernels = instantiate<TimeKernels>('time');
  const start = kernels.TEXT.value;
  return { kernels, start, room: new Uint8Array(kernels.memory.buffer, start, kernels.TEXT_BYTES.value) };
}

/** Milliseconds since 1970, reading a time with no offset as UTC. NaN if the text is no time. */
export function parseWallTime(spelled: string, order: DateOrder): number {
  const text = spelled[8] === 'T' ? spelled.replace(ISO_BASIC, '$1-$2-$3T$4:$5:$6') : spelled;
  loaded ??= load();
  const { kernels, start, room } = loaded;
  if (text.length > room.length) return Number.NaN;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // Newer locale data puts a no-break space before AM and PM.
    room[at] = code === 0xa0 || code === 0x202f ? 32 : Math.min(code, 127);
  }
  return kernels.parseTime(start, start + text.length, DATE_ORDERS[order]);
}

/** Whether the text that was last parsed named its offset from UTC. */
export function lastHadOffset(): boolean {
  return loaded?.kernels.hadOffset.value === 1;
}

/** Milliseconds since midnight of a text such as `18:00`, `18.00.00` or `6:00:00 PM`; NaN for any other. */
export function parseClock(text: string): number {
  const time = parseWallTime(`1970-01-01 ${text}`, 'none');
  return lastHadOffset() ? Number.NaN : time;
}
