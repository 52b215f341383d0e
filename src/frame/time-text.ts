import { instantiate } from '../simd/loader';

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

/** The kernel's reading of one text, or NaN. `order` is its code for the order of day, month and year. */
export function parseTimeText(text: string, order: number = 0): number {
  loaded ??= load();
  const { kernels, start, room } = loaded;
  if (text.length > room.length) return Number.NaN;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // Newer locale data puts a no-break space before AM and PM.
    room[at] = code === 0xa0 || code === 0x202f ? 32 : Math.min(code, 127);
  }
  return kernels.parseTime(start, start + text.length, order);
}

/** Whether the text that was last parsed named its offset from UTC. */
export function lastHadOffset(): boolean {
  return loaded?.kernels.hadOffset.value === 1;
}

/** Milliseconds since midnight of a text such as `18:00`, `18.00.00` or `6:00:00 PM`; NaN for any other. */
export function parseClock(text: string): number {
  const time = parseTimeText(`1970-01-01 ${text}`);
  return lastHadOffset() ? Number.NaN : time;
}
