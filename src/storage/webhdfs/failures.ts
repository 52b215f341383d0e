import { TsmrError } from '../../common/errors';
import { printable } from '../../common/printable';
import { alreadyExists, notAFile, notFound } from '../errors';
import type { Reply } from './http';

const MESSAGE_LENGTH = 600;
const TRY_LATER = ['RetriableException', 'SafeModeException', 'RecoveryInProgressException'];
const MISUSE = [
  'ParentNotDirectoryException',
  'PathIsNotEmptyDirectoryException',
  'InvalidPathException',
  'HadoopIllegalArgumentException',
];
const BROKEN_CONNECTION = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT'];

const SIGN_IN = 'Set `user` or, on a cluster with Kerberos, a `tokenFile` that holds a valid delegation token.';
const ADVICE: Record<string, string> = {
  StandbyException: 'Use the address of the active NameNode.',
  InvalidToken: SIGN_IN,
  SecurityException: SIGN_IN,
};

/**
 * `never`: trying again will not help. `always`: the server did nothing. `if-repeatable`: the server may have acted
 * before it failed.
 */
export type Retry = 'never' | 'always' | 'if-repeatable';

export interface Failure {
  readonly error: TsmrError;
  readonly retry: Retry;
}

/** Servers and proxies quote the URL in their complaints, and the token is part of it. */
function redact(text: string, token: string | undefined): string {
  const hidden = text.replace(/(delegation=)[^&\s"'<]+/gi, '$1…');
  return token ? hidden.replaceAll(token, '…').replaceAll(encodeURIComponent(token), '…') : hidden;
}

function remoteException(reply: Reply): { exception: string; message: string } | undefined {
  try {
    return JSON.parse(reply.body.toString()).RemoteException;
  } catch {
    return undefined;
  }
}

/** The status says little, since every IOException is a 403. The exception's name decides. */
export function refusal(reply: Reply, path: string, token: string | undefined): Failure {
  const { exception = '', message = `HTTP status ${reply.status}` } = remoteException(reply) ?? {};
  const text = printable(redact(String(message), token).split('\n')[0].slice(0, MESSAGE_LENGTH)).replace(/\.$/, '');
  const final = (error: TsmrError): Failure => ({ error, retry: 'never' });
  if (/is not a file|already exists as a directory|Cannot (append to|truncate) directory/.test(text)) {
    return final(notAFile(path));
  }
  if (/is not a directory/.test(text) || MISUSE.includes(exception)) {
    return final(new TsmrError('BAD_ARGUMENT', `HDFS refused ${path}: ${text}.`));
  }
  if (exception === 'SnapshotException') {
    const code = /already (a snapshot|exists)/.test(text)
      ? 'ALREADY_EXISTS'
      : /not exist/.test(text)
        ? 'NOT_FOUND'
        : 'BAD_ARGUMENT';
    return final(new TsmrError(code, `HDFS refused ${path}: ${text}.`));
  }
  if (exception === 'FileNotFoundException') return final(notFound(path));
  if (exception === 'FileAlreadyExistsException') return final(alreadyExists(path));

  const unknown = exception === '' && reply.status < 500 ? "Check that this is the NameNode's web port." : '';
  const advice = reply.status === 401 ? SIGN_IN : (ADVICE[exception] ?? unknown);
  const error = new TsmrError('STORAGE', `HDFS refused ${path}: ${text}. ${advice}`.trim());
  if (TRY_LATER.includes(exception) || reply.status === 503) return { error, retry: 'always' };
  return { error, retry: reply.status >= 500 ? 'if-repeatable' : 'never' };
}

function adviceOn(code: string, isDataNode: boolean): string {
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return 'Use a host name that its certificate lists.';
  if (/CERT|SIGNATURE/.test(code)) return 'Set `caFile` to the authority that signed its certificate.';
  if (isDataNode) return 'WebHDFS needs a route to every DataNode, under the name that the NameNode gives it.';
  return "The address must be the NameNode's web port: usually webhdfs://host:9870, or swebhdfs://host:9871 for HTTPS.";
}

/** The error has no `cause`, because what Node attaches to it can include the request's URL. */
export function unreachable(cause: unknown, url: URL, path: string, isDataNode: boolean): Failure {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const advice = adviceOn(code, isDataNode);
  const reason = (message || code).split('\n')[0];
  const error = new TsmrError('STORAGE', `Cannot reach ${url.host} for ${path}: ${reason}. ${advice}`);
  if (code === 'ECONNREFUSED' || code === 'EAI_AGAIN') return { error, retry: 'always' };
  return { error, retry: BROKEN_CONNECTION.includes(code) ? 'if-repeatable' : 'never' };
}
