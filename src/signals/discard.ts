/**
 * Frees large arrays now. The garbage collector would let those of several jobs pile up first, and a buffer that is
 * sent into a closed port is gone at once.
 */
export function discard(arrays: readonly Float64Array[]): void {
  const large = arrays.filter(({ byteLength, buffer }) => byteLength > Math.max(2 ** 20, buffer.byteLength / 2));
  if (large.length === 0) return;
  const { port1: port } = new MessageChannel();
  port.close();
  port.postMessage(
    null,
    large.map(({ buffer }) => buffer as ArrayBuffer),
  );
}
