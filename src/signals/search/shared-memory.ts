const KEPT_MS = 10_000;

let spare: { buffer: SharedArrayBuffer; timer: NodeJS.Timeout } | undefined;

/**
 * Lends `use` at least this much memory that the workers can see. It is kept a moment for the next use, since a
 * shared buffer is only freed once every thread that saw it has collected its garbage.
 */
export async function withSharedMemory<Result>(
  bytes: number,
  use: (buffer: SharedArrayBuffer) => Promise<Result>,
): Promise<Result> {
  const buffer = spare && spare.buffer.byteLength >= bytes ? spare.buffer : new SharedArrayBuffer(bytes);
  clearTimeout(spare?.timer);
  spare = undefined;
  // After a failure, tasks may still be reading it.
  const result = await use(buffer);
  const timer = setTimeout(() => {
    if (spare?.timer === timer) spare = undefined;
  }, KEPT_MS).unref();
  spare = { buffer, timer };
  return result;
}
