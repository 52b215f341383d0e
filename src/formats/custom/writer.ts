import { types } from 'node:util';
import { badOption } from '../../common/options';
import type { KeyVal } from '../../frame/keyval';
import type { FormatWriter } from '../format';
import { TextOutput, withGzip } from '../output/text-output';
import type { CustomOutput } from './options';

function bytesOf(result: unknown): Buffer {
  if (typeof result === 'string') return Buffer.from(result);
  if (types.isTypedArray(result)) return Buffer.copyBytesFrom(result);
  if (Array.isArray(result) && result.every((line) => typeof line === 'string')) {
    return Buffer.from(result.length > 0 ? `${result.join('\n')}\n` : '');
  }
  throw badOption("the output format's result", result, 'an array of lines, a string, bytes or null');
}

export const customWriter: FormatWriter<CustomOutput> = {
  extension: (options) => withGzip(options.extension, options),
  open(file, { format, gzip }) {
    const output = new TextOutput(file, { gzip });
    return {
      async write(batch: KeyVal): Promise<void> {
        const result = batch.length > 0 ? await format(batch.keys, batch.values) : null;
        if (result !== null) await output.write(bytesOf(result));
      },
      finish: () => output.finish(),
    };
  },
};
