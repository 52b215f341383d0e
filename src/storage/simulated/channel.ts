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
) => Promise<ReturnType<Requests[Name]>>;

interface Question {
  readonly replyTo: string;
  readonly settings: StoreSettings;
  readonly name: keyof Requests;
  readonly args: unknown[];
}

type Reply = { readonly result: unknown } | { readonly code: ErrorCode; readonly message: string };

let listener: BroadcastChannel | undefined;
let questionsAsked = 0;

function answerHere(settings: StoreSettings, name: keyof Requests, args: unknown[]): unknown {
  return (require('./requests') as typeof import('./requests')).answer(settings, name, args);
}

function post(name: string, message: Question | Reply): void {
  const channel = new BroadcastChannel(name);
  channel.postMessage(message);
  channel.close();
}

function replyTo({ settings, name, args }: Question): Reply {
  try {
    return { result: answerHere(settings, name, args) };
  } catch (error) {
    return { code: error instanceof TsmrError ? error.code : 'STORAGE', message: (error as Error).message };
  }
}

/** Lets other threads reach the NameNode through this one. It does not keep the process alive. */
export function serveNameNode(): void {
  if (listener) return;
  listener = new BroadcastChannel(`tsmr NameNode ${threadId}`);
  listener.onmessage = (event) => {
    const question = (event as { data: Question }).data;
    post(question.replyTo, replyTo(question));
  };
  listener.unref();
}

function askThread(thread: number, question: Omit<Question, 'replyTo'>): Promise<unknown> {
  const replies = new BroadcastChannel(`tsmr reply ${threadId} ${questionsAsked++}`);
  return new Promise((resolve, reject) => {
    replies.onmessage = (event) => {
      const reply = (event as { data: Reply }).data;
      if ('code' in reply) reject(new TsmrError(reply.code, reply.message));
      else resolve(reply.result);
    };
    post(`tsmr NameNode ${thread}`, { ...question, replyTo: replies.name });
  }).finally(() => replies.close());
}

export function connect(settings: StoreSettings, thread: number): AskNameNode {
  return (async (name: keyof Requests, ...args: unknown[]) =>
    thread === threadId
      ? answerHere(settings, name, args)
      : askThread(thread, { settings, name, args })) as AskNameNode;
}
