import { BroadcastChannel, threadId } from 'node:worker_threads';
import { type ErrorCode, TsmrError } from '../../common/errors';
import type { Requests } from './requests';

// A worker thread can be terminated at any moment, so it must never hold the store's lock. It reads and writes
// blocks itself, and sends every question about them to the thread that started the job.

export interface StoreSettings {
  readonly folder: string;
  readonly nodes?: number | readonly string[];
}

type Arguments<Name extends keyof Requests> = Requests[Name] extends (node: never, ...args: infer Rest) => unknown
  ? Rest
  : never;

export type AskNameNode = <Name extends keyof Requests>(
  name: Name,
  ...args: Arguments<Name>
) => Promise<Awaited<ReturnType<Requests[Name]>>>;

interface Question {
  readonly line: string;
  readonly number: number;
  readonly settings: StoreSettings;
  readonly name: keyof Requests;
  readonly args: unknown[];
}

type Reply = { readonly result: unknown } | { readonly code: ErrorCode; readonly message: string };

// Opening a channel costs more than most answers do, so each worker keeps a line of its own to the NameNode's thread.
const lines = new Map<string, BroadcastChannel>();
const awaited = new Map<number, (reply: Reply) => void>();
let questionsAsked = 0;
let answeredLine: BroadcastChannel | undefined;

function answerHere(settings: StoreSettings, name: keyof Requests, args: unknown[]): Promise<unknown> {
  return (require('./requests') as typeof import('./requests')).answer(settings, name, args);
}

function lineTo<Message>(name: string, hear: (message: Message) => void): BroadcastChannel {
  let line = lines.get(name);
  if (!line) {
    line = new BroadcastChannel(name);
    line.onmessage = (event) => hear((event as { data: Message }).data);
    line.unref();
    lines.set(name, line);
  }
  return line;
}

async function replyTo({ settings, name, args }: Question): Promise<Reply> {
  try {
    return { result: await answerHere(settings, name, args) };
  } catch (error) {
    return { code: error instanceof TsmrError ? error.code : 'STORAGE', message: (error as Error).message };
  }
}

async function hearQuestion(question: Question): Promise<void> {
  lineTo(question.line, hearQuestion).postMessage([question.number, await replyTo(question)]);
}

/** Lets other threads reach the NameNode through this one. It does not keep the process alive. */
export function serveNameNode(): void {
  lineTo(`tsmr NameNode ${threadId}`, hearQuestion);
}

async function askThread(thread: number, asked: Omit<Question, 'line' | 'number'>): Promise<unknown> {
  const question = { ...asked, line: `tsmr line ${threadId} ${thread}`, number: questionsAsked++ };
  const line = lineTo<[number, Reply]>(question.line, ([number, reply]) => awaited.get(number)?.(reply));
  // Until its first answer, the other thread does not know of the line.
  const outgoing = line === answeredLine ? line : new BroadcastChannel(`tsmr NameNode ${thread}`);
  outgoing.postMessage(question);
  if (outgoing !== line) outgoing.close();
  line.ref();
  const reply = await new Promise<Reply>((resolve) => awaited.set(question.number, resolve));
  answeredLine = line;
  awaited.delete(question.number);
  if (awaited.size === 0) line.unref();
  if ('code' in reply) throw new TsmrError(reply.code, reply.message);
  return reply.result;
}

export function connect(settings: StoreSettings, thread: number): AskNameNode {
  return (async (name: keyof Requests, ...args: unknown[]) =>
    thread === threadId
      ? answerHere(settings, name, args)
      : askThread(thread, { settings, name, args })) as AskNameNode;
}
