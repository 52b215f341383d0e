import { type ClientRequest, request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { formatDuration, MINUTE_MS } from '../../common/units';

const SILENCE_MS = MINUTE_MS;

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

/** A request whose body is still to be written and ended. */
export interface Exchange {
  readonly request: ClientRequest;
  readonly reply: Promise<Reply>;
}

async function collect(response: IncomingMessage): Promise<Reply> {
  const body = Buffer.concat(await response.toArray());
  return { status: response.statusCode ?? 0, headers: response.headers, body };
}

/** `fetch` is no use here: it cannot be given a certificate authority. */
export function startExchange(method: string, url: URL, ca: string | undefined): Exchange {
  const headers = { 'Content-Type': 'application/octet-stream', 'X-XSRF-HEADER': 'tsmr' };
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, { method, headers, ca });
  const reply = new Promise<Reply>((resolve, reject) => {
    request.on('response', (response) => collect(response).then(resolve, reject)).on('error', reject);
  });
  // An upload may fail between two writes, when nobody is waiting for the reply.
  reply.catch(() => {});
  return { request, reply };
}

/** Gives up if the server goes silent during `waiting`. Between such waits, the silence is the caller's own. */
export async function watched<Result>({ request }: Exchange, waiting: Promise<Result>): Promise<Result> {
  const giveUp = (): void => {
    request.destroy(Object.assign(new Error(`no answer in ${formatDuration(SILENCE_MS)}`), { code: 'ETIMEDOUT' }));
  };
  // Not `request.setTimeout`, which waits for a connection that may never come.
  let moved = -1;
  const timer = setInterval(() => {
    const { bytesRead = 0, bytesWritten = 0, writableLength = 0 } = request.socket ?? {};
    const now = bytesRead + bytesWritten - writableLength;
    if (now === moved) giveUp();
    moved = now;
  }, SILENCE_MS / 2);
  try {
    return await waiting;
  } finally {
    clearInterval(timer);
  }
}

export function finishExchange(exchange: Exchange, body?: Uint8Array): Promise<Reply> {
  exchange.request.end(body);
  return watched(exchange, exchange.reply);
}
