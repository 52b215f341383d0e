import { TsmrError } from '../../common/errors';
import type { FileReader } from '../file-system';
import { call } from './client';
import { existingFile } from './entries';

const FIRST_WINDOW = 256 * 1024;
const LARGEST_WINDOW = 16 * 1024 * 1024;

/** A request costs two round trips, so a reader that keeps going gets ever larger windows of the file. */
export async function openFile(path: string): Promise<FileReader> {
  const { size } = await existingFile(path);
  let window: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };

  async function load(start: number, wanted: number): Promise<typeof window> {
    const grown = start === window.start + window.bytes.length ? window.bytes.length * 4 : 0;
    const length = Math.min(size - start, LARGEST_WINDOW, Math.max(FIRST_WINDOW, wanted, grown));
    const bytes = await call({ method: 'GET', op: 'OPEN', path, parameters: { offset: start, length } });
    if (bytes.length !== length) throw new TsmrError('STORAGE', `${path} changed while it was read. Try again.`);
    return { start, bytes };
  }

  return {
    async read(into, position) {
      const end = Math.min(size, position + into.length);
      for (let at = position; at < end;) {
        if (at < window.start || at >= window.start + window.bytes.length) window = await load(at, end - at);
        at += window.bytes.copy(into, at - position, at - window.start);
      }
      return Math.max(0, end - position);
    },
    async close() {
      window = { start: 0, bytes: Buffer.alloc(0) };
    },
  };
}
