import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { type Extent, readExtent } from '../../job/shuffle/spill-file';

/**
 * Bytes that wait unread in a message port. The main thread passes the port on without ever owning them, since owning
 * that much sets off a full garbage collection in every job. A parcel can be opened once.
 */
export interface Parcel {
  readonly port: MessagePort;
  readonly length: number;
}

/** Map output: small enough to be copied from thread to thread, in a parcel, or in a spill file. */
export type Segment = Uint8Array | Parcel | Extent;

const SMALLEST_PARCEL = 128 * 1024;

/** Takes the buffer of a large segment over. */
export function wrap(segment: Segment): Segment {
  if (!ArrayBuffer.isView(segment) || segment.length < SMALLEST_PARCEL) return segment;
  const { port1, port2: port } = new MessageChannel();
  const { length } = segment;
  port1.postMessage(segment, [segment.buffer as ArrayBuffer]);
  port1.close();
  return { port, length };
}

export function bytesOf(segment: Segment): Uint8Array {
  if (ArrayBuffer.isView(segment)) return segment;
  if ('path' in segment) return readExtent(segment);
  const received = receiveMessageOnPort(segment.port);
  segment.port.close();
  return received?.message;
}

export function portsOf(segments: readonly Segment[]): MessagePort[] {
  return segments.flatMap((segment) => ('port' in segment ? segment.port : []));
}

export function bytesInMemory(segments: readonly Segment[]): number {
  return segments.reduce((total, segment) => total + ('path' in segment ? 0 : segment.length), 0);
}
