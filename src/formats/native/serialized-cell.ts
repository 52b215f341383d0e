import { types } from 'node:util';
import { Deserializer, Serializer } from 'node:v8';
import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import { fromPortable, toPortable } from '../../frame/portable';

/** V8's serialisation, after a flag for a frame or its kin, which would otherwise lose its class. */
export function serializeCell(value: unknown): Buffer {
  const isOurs = value instanceof Frame || value instanceof Column || value instanceof KeyVal;
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeUint32(Number(isOurs));
  try {
    serializer.writeValue(isOurs ? toPortable(value) : withOwnBuffer(value));
  } catch (cause) {
    const message = `A value cannot be stored: ${(cause as Error).message} Emit data only, without functions.`;
    throw new TsmrError('BAD_ARGUMENT', message, { cause });
  }
  return serializer.releaseBuffer();
}

/** A view is serialised with all of the buffer behind it. */
function withOwnBuffer(value: unknown): unknown {
  return types.isTypedArray(value) ? Uint8Array.prototype.slice.call(value) : value;
}

export function deserializeCell(bytes: Uint8Array): unknown {
  const deserializer = new Deserializer(bytes);
  deserializer.readHeader();
  return deserializer.readUint32() ? fromPortable(deserializer.readValue()) : deserializer.readValue();
}
