import { deserialize, serialize } from 'node:v8';
import { TsmrError } from '../common/errors';
import { Column } from '../frame/column';
import { type ColumnData, type ColumnType, inZone, isPlainObject } from '../frame/column-data';
import { Frame } from '../frame/frame';
import { columnsIn, type Items } from '../frame/items';
import { KeyVal } from '../frame/keyval';
import { trimText } from '../frame/text-data';
import { TextList } from '../frame/text-list';
import type { Runs } from './logic';

// How batches pass between the tasks of one job; nothing is stored this way. A message is a JSON header and then
// buffers, each aligned so that the receiver uses it where it lies.

const ALIGNMENT = 8;
const HEADER_START = 8;

interface ItemsHeader {
  /** `null` for a single column. */
  readonly names: readonly string[] | null;
  readonly types: readonly ColumnType[];
  readonly zones: readonly (string | null)[];
  readonly length: number;
}

interface Header {
  readonly items: (ItemsHeader | null)[];
  readonly sizes: number[];
}

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

const CLONED_CLASSES = /^(?:(?:\w+\d+)?Array|ArrayBuffer|Buffer|Date|Map|Set|RegExp|Uint8ClampedArray)$/;

/** Cloning would quietly strip an instance of its methods. */
function checkClonable(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || depth > 2) return;
  if (Array.isArray(value)) checkClonable(value[0], depth + 1);
  else if (isPlainObject(value)) for (const name in value) checkClonable(value[name], depth + 1);
  else if (!CLONED_CLASSES.test(value.constructor.name)) {
    throw new Error(`A ${value.constructor.name} inside a value would lose its class.`);
  }
}

function serializeValues(values: readonly unknown[]): Uint8Array {
  try {
    for (const value of values) checkClonable(value, 0);
    return serialize(values);
  } catch (cause) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `A key or value cannot be passed on. ${(cause as Error).message} Use plain data: numbers, strings, dates, ` +
        'arrays and plain objects. Pass a frame as the values themselves, or as frame.toObjects().',
    );
  }
}

function buffersOf({ data }: Column): ArrayBufferView[] {
  if (data.type === 'any') return [serializeValues(data.values)];
  if (data.type !== 'text') return [data.values];
  const { values, dictionary } = trimText(data);
  const offsets = dictionary.offsets.subarray(0, dictionary.length + 1);
  return [values, dictionary.bytes.subarray(0, offsets[dictionary.length]), offsets];
}

function encode(sides: (Items | null)[], extra: ArrayBufferView[]): Uint8Array {
  const buffers = [...sides.flatMap((items) => (items ? columnsIn(items).flatMap(buffersOf) : [])), ...extra];
  const describe = (items: Items): ItemsHeader => ({
    names: items instanceof Frame ? items.columns : null,
    types: columnsIn(items).map((column) => column.type),
    zones: columnsIn(items).map(({ data }) => (data.type === 'time' && data.zone) || null),
    length: items.length,
  });
  const sizes = buffers.map((buffer) => buffer.byteLength);
  const header = Buffer.from(JSON.stringify({ items: sides.map((items) => items && describe(items)), sizes }));
  let at = aligned(HEADER_START + header.length);
  const bytes = new Uint8Array(sizes.reduce((total, size) => total + aligned(size), at));
  new DataView(bytes.buffer).setUint32(0, header.length);
  bytes.set(header, HEADER_START);
  for (const { buffer, byteOffset, byteLength } of buffers) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += aligned(byteLength);
  }
  return bytes;
}

interface ViewType<View> {
  new (buffer: ArrayBufferLike, offset: number, length: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

class Decoder {
  private readonly bytes: Uint8Array;
  private readonly header: Header;
  private at: number;
  private nextBuffer = 0;
  private nextSide = 0;

  constructor(message: Uint8Array) {
    this.bytes = message.byteOffset % ALIGNMENT === 0 ? message : new Uint8Array(message);
    const view = Buffer.from(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    const headerEnd = HEADER_START + view.readUInt32BE(0);
    this.header = JSON.parse(view.toString('utf8', HEADER_START, headerEnd));
    this.at = aligned(headerEnd);
  }

  buffer<View>(View: ViewType<View>): View {
    const size = this.header.sizes[this.nextBuffer++];
    const view = new View(this.bytes.buffer, this.bytes.byteOffset + this.at, size / View.BYTES_PER_ELEMENT);
    this.at += aligned(size);
    return view;
  }

  items(): Items | null {
    const header = this.header.items[this.nextSide++];
    if (!header) return null;
    const columns = header.types.map((type, index) =>
      Column.of(inZone(this.data(type), header.zones[index] ?? undefined)),
    );
    return header.names ? new Frame(header.names, columns, header.length) : columns[0];
  }

  private data(type: ColumnType): ColumnData {
    if (type === 'any') return { type, values: deserialize(this.buffer<Uint8Array>(Uint8Array)) };
    if (type === 'boolean') return { type, values: this.buffer<Int8Array>(Int8Array) };
    if (type !== 'text') return { type, values: this.buffer<Float64Array>(Float64Array) };
    const values = this.buffer<Int32Array>(Int32Array);
    const { buffer, byteOffset, length } = this.buffer<Uint8Array>(Uint8Array);
    const dictionary = new TextList(Buffer.from(buffer, byteOffset, length), this.buffer<Int32Array>(Int32Array));
    return { type, values, dictionary };
  }
}

export function encodeBatch(batch: KeyVal): Uint8Array {
  return encode([batch.keyItems, batch.valueItems], []);
}

export function decodeBatch(message: Uint8Array): KeyVal {
  const decoder = new Decoder(message);
  return KeyVal.of(decoder.items(), decoder.items() as Items);
}

export function encodeRuns({ keys, offsets, values }: Runs): Uint8Array {
  return encode([keys, values], [offsets ?? new Int32Array(0)]);
}

export function decodeRuns(message: Uint8Array): Runs {
  const decoder = new Decoder(message);
  const [keys, values] = [decoder.items(), decoder.items()] as Items[];
  const offsets = decoder.buffer<Int32Array>(Int32Array);
  return { keys, offsets: offsets.length > 0 ? offsets : null, values };
}
