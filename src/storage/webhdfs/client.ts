import { setTimeout as sleep } from 'node:timers/promises';
import { TsmrError } from '../../common/errors';
import { partsOf } from '../paths';
import { credentialsOf } from './credentials';
import { type Failure, refusal, unreachable } from './failures';
import { type Exchange, finishExchange, type Reply, startExchange, watched } from './http';

const RETRY_DELAYS_MS = [100, 400, 1500];
const REDIRECT = 307;

/** Their effect differs the second time, so they are not sent again when the answer is lost. */
const UNREPEATABLE = new Set(['APPEND', 'RENAME', 'CREATESNAPSHOT', 'RENAMESNAPSHOT', 'DELETESNAPSHOT']);

export interface Operation {
  readonly method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  readonly op: string;
  /** A `webhdfs://` or `swebhdfs://` URI. */
  readonly path: string;
  readonly parameters?: Record<string, string | number | boolean | undefined>;
}

export interface Upload {
  write(bytes: Uint8Array): Promise<void>;
  finish(): Promise<void>;
}

class Failed extends Error {
  constructor(readonly failure: Failure) {
    super(failure.error.message);
  }
}

function urlOf({ op, path, parameters }: Operation): URL {
  const parts = partsOf(path);
  const base = parts.origin.replace(/^swebhdfs/, 'https').replace(/^webhdfs/, 'http');
  if (!URL.canParse(base))
    throw new TsmrError('BAD_ARGUMENT', `${parts.origin} is not of the form webhdfs://host:port.`);
  const { user, token } = credentialsOf(parts.origin);
  const query = Object.entries({ op, ...(token ? { delegation: token } : { 'user.name': user }), ...parameters })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(value as string)}`);
  return new URL(`/webhdfs/v1${parts.path.split('/').map(encodeURIComponent).join('/')}?${query.join('&')}`, base);
}

function begin({ method, path }: Operation, url: URL): Exchange {
  return startExchange(method, url, credentialsOf(partsOf(path).origin).ca);
}

async function accepted({ path }: Operation, url: URL, isDataNode: boolean, waiting: Promise<Reply>): Promise<Reply> {
  const reply = await waiting.catch((cause) => {
    throw new Failed(unreachable(cause, url, path, isDataNode));
  });
  if (reply.status < 300 || (reply.status === REDIRECT && !isDataNode)) return reply;
  throw new Failed(refusal(reply, path, credentialsOf(partsOf(path).origin).token));
}

/** The NameNode's own answer, or the address of the DataNode that it passes the request on to. */
async function askNameNode(operation: Operation): Promise<Reply | URL> {
  const url = urlOf(operation);
  const reply = await accepted(operation, url, false, finishExchange(begin(operation, url)));
  if (reply.status !== REDIRECT) return reply;
  const location = reply.headers.location ?? '';
  // Following from HTTPS to HTTP would send the token and the data in the clear.
  if (URL.canParse(location) && ['https:', url.protocol].includes(new URL(location).protocol)) return new URL(location);
  throw new TsmrError(
    'STORAGE',
    `${url.host} redirected ${operation.path} to an address that is not ${url.protocol}//.`,
  );
}

async function dataNodeFor(operation: Operation): Promise<URL> {
  const answer = await askNameNode(operation);
  if (answer instanceof URL) return answer;
  throw new TsmrError('STORAGE', `${partsOf(operation.path).origin} named no DataNode for ${operation.path}.`);
}

async function retrying<Result>(repeatable: boolean, attempt: () => Promise<Result>): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (thrown) {
      if (!(thrown instanceof Failed)) throw thrown;
      const { error, retry } = thrown.failure;
      const worthIt = retry === 'always' || (retry === 'if-repeatable' && repeatable);
      if (!worthIt || failures === RETRY_DELAYS_MS.length) throw error;
      await sleep(RETRY_DELAYS_MS[failures]);
    }
  }
}

/** Runs an operation to its end and returns the answer's body. `data` goes to the DataNode. */
export function call(operation: Operation, data?: Uint8Array): Promise<Buffer> {
  return retrying(!UNREPEATABLE.has(operation.op), async () => {
    const answer = await (data ? dataNodeFor(operation) : askNameNode(operation));
    if (!(answer instanceof URL)) return answer.body;
    return (await accepted(operation, answer, true, finishExchange(begin(operation, answer), data))).body;
  });
}

function parsed(text: string): Record<string, unknown> | null {
  try {
    return JSON.parse(text || '{}');
  } catch {
    return null;
  }
}

/** The member `name` of the JSON answer. It may be missing only if there is a `fallback`. */
export async function callFor<Answer>(name: string, operation: Operation, fallback?: Answer): Promise<Answer> {
  const answer = parsed((await call(operation)).toString());
  const member = answer && (answer[name] ?? fallback);
  if (member !== null && member !== undefined) return member as Answer;
  throw new TsmrError('STORAGE', `${partsOf(operation.path).origin} does not answer as WebHDFS does. Check its port.`);
}

/** Sends data of any length in one request, which cannot be tried again once it has begun. */
export async function startUpload(operation: Operation): Promise<Upload> {
  const url = await retrying(true, () => dataNodeFor(operation));
  const exchange = begin(operation, url);
  const outcome = accepted(operation, url, true, exchange.reply).then(
    () => undefined,
    ({ failure }: Failed) => failure.error,
  );
  const wait = async (step: Promise<TsmrError | undefined>): Promise<void> => {
    const error = await watched(exchange, Promise.race([outcome, step]));
    if (!error) return;
    exchange.request.destroy();
    throw error;
  };
  return {
    write: (bytes) =>
      wait(new Promise((resolve) => exchange.request.write(bytes, (failed) => resolve(failed ? outcome : undefined)))),
    finish() {
      exchange.request.end();
      return wait(outcome);
    },
  };
}
