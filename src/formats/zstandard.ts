import type { ZSTDDecoder } from 'zstddec' with { 'resolution-mode': 'import' };

let decoder: ZSTDDecoder;

/** Must have finished before `unpackZstandard`, which runs when a column is touched and so cannot wait. */
export function loadZstandard(): Promise<void> {
  decoder ??= new (require('zstddec').ZSTDDecoder)();
  return decoder.init();
}

export function unpackZstandard(bytes: Uint8Array, length: number): Uint8Array {
  const unpacked = decoder.decode(bytes, length);
  if (unpacked.length !== length) throw new Error('its compressed data is damaged');
  return unpacked;
}
