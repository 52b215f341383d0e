// Jupyter's wire protocol. tslab's own server drops bursts of output, and has no way to send results or errors.
import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Publisher, Reply, Router, type Socket } from 'zeromq';

export const PROTOCOL_VERSION = '5.3';
const DELIMITER = '<IDS|MSG>';

// With no limit on the queue, a send never waits or drops, so it works from code that does not yield.
const SOCKET_OPTIONS = { sendHighWaterMark: 0, sendTimeout: 0, linger: 1000 };

export interface Request {
  readonly type: string;
  readonly content: Record<string, unknown>;
  /** Answers the client that asked. */
  reply(content: object): void;
  /** Tells all clients of something that this request caused. */
  publish(type: string, content: object): void;
}

export type Channel = 'shell' | 'control';

type Receiver = (request: Request, channel: Channel) => void;

/** Binds the sockets that Jupyter's connection file names. The result hands over each request with a valid signature. */
export async function bindSockets(file: string): Promise<(receive: Receiver) => Promise<void>> {
  const connection = JSON.parse(readFileSync(file, 'utf8'));
  const session = randomUUID();
  const iopub = new Publisher(SOCKET_OPTIONS);
  const [shell, control, stdin] = [1, 2, 3].map(() => new Router(SOCKET_OPTIONS));
  const heartbeat = new Reply();

  function sign(parts: readonly (string | Buffer)[]): string {
    if (!connection.key) return '';
    const hmac = createHmac(connection.signature_scheme.replace('hmac-', ''), connection.key);
    for (const part of parts) hmac.update(part);
    return hmac.digest('hex');
  }

  function send(socket: Router | Publisher, route: Buffer[], parent: Buffer, type: string, content: object): void {
    const header = { msg_id: randomUUID(), session, username: '', date: new Date(), version: PROTOCOL_VERSION };
    const parts = [JSON.stringify({ ...header, msg_type: type }), parent, '{}', JSON.stringify(content)];
    void socket.send([...route, DELIMITER, sign(parts), ...parts]);
  }

  async function serve(socket: Router, channel: Channel, receive: Receiver): Promise<void> {
    for await (const frames of socket) {
      const start = frames.findIndex((frame) => frame.toString() === DELIMITER);
      const [signature, ...parts] = frames.slice(start + 1, start + 6);
      const expected = Buffer.from(sign(parts));
      if (signature?.length !== expected.length || !timingSafeEqual(signature, expected)) continue;
      const [header, , , content] = parts;
      const type: string = JSON.parse(header.toString()).msg_type;
      const request: Request = {
        type,
        content: JSON.parse(content.toString()),
        reply: (reply) => send(socket, frames.slice(0, start), header, type.replace(/request$/, 'reply'), reply),
        publish: (kind, message) => send(iopub, [Buffer.from(kind)], header, kind, message),
      };
      receive(request, channel);
    }
  }

  async function echo(): Promise<void> {
    for await (const frames of heartbeat) await heartbeat.send(frames);
  }

  const { transport, ip } = connection;
  const sockets: Record<string, Socket> = { iopub, shell, control, stdin, hb: heartbeat };
  for (const [name, socket] of Object.entries(sockets)) {
    await socket.bind(`${transport}://${ip}${transport === 'tcp' ? ':' : '-'}${connection[`${name}_port`]}`);
  }
  return async (receive) => {
    await Promise.all([serve(shell, 'shell', receive), serve(control, 'control', receive), echo()]);
    // Naming the socket here keeps it from being collected, and so closed.
    stdin.close();
  };
}
