// JavaScript gives no access to a function's scopes, but V8's inspector does. An in-process session opens no port.
import { type Debugger, type Runtime, Session } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import type { Place } from './shipment';

export type AnyFunction = (...args: never[]) => unknown;

export interface Scope {
  /** Such as `Closure (outer)`, `Module`, `Script` or `Global`. */
  readonly description: string;
  readonly object: Record<string, unknown>;
}

export interface Internals {
  /** Where the parameter list starts; `null` for a native or bound function. */
  readonly place: Place | null;
  /** Innermost first. */
  readonly scopes: readonly Scope[];
  /** For a bound function: its target, its `this` and its leading arguments. */
  readonly bound: readonly [AnyFunction, unknown, readonly unknown[]] | null;
}

export interface Script {
  readonly url: string;
  readonly sourceMapURL?: string;
}

const OBJECT_GROUP = 'tsmr';
const HATCH = 'tsmr.inspector';

/** Values pass through here, in both directions, between this code and the inspector's handles. */
const hatch: { value?: unknown } = {};
let hatchId: string | undefined;
let session: Session | undefined;
const scripts = new Map<string, Script>();

/** An in-process session answers before `post` returns. */
function post<Result>(method: string, parameters: object = {}): Result {
  if (!session) {
    session = new Session();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params: { scriptId, url, sourceMapURL } }) => {
      scripts.set(scriptId, { url, sourceMapURL });
    });
  }
  let answer: [Error | null, unknown] = [null, undefined];
  session.post(method, parameters, (error, result) => {
    answer = [error, result];
  });
  if (answer[0]) throw answer[0];
  return answer[1] as Result;
}

function callOnHatch(functionDeclaration: string, args: Runtime.CallArgument[] = []): Runtime.RemoteObject {
  if (hatchId === undefined) {
    Reflect.set(globalThis, Symbol.for(HATCH), hatch);
    const expression = `globalThis[Symbol.for('${HATCH}')]`;
    hatchId = post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression }).result.objectId;
    Reflect.deleteProperty(globalThis, Symbol.for(HATCH));
  }
  const call = { objectId: hatchId, functionDeclaration, arguments: args, objectGroup: OBJECT_GROUP };
  return post<Runtime.CallFunctionOnReturnType>('Runtime.callFunctionOn', call).result;
}

export function internalsOf(target: AnyFunction): Internals {
  hatch.value = target;
  try {
    const { objectId } = callOnHatch('function () { return this.value; }');
    const { internalProperties = [] } = post<Runtime.GetPropertiesReturnType>('Runtime.getProperties', {
      objectId,
      ownProperties: true,
      nonIndexedPropertiesOnly: true,
    });
    const internal = (name: string): Runtime.RemoteObject | undefined =>
      internalProperties.find((property) => property.name === `[[${name}]]`)?.value;
    const fetch = (...names: string[]): unknown[] => {
      const handles = names.map((name) => internal(name) ?? { type: 'undefined' }) as Runtime.RemoteObject[];
      const args = handles.map(({ objectId, value, unserializableValue }) => ({
        objectId,
        value,
        unserializableValue,
      }));
      callOnHatch('function (...values) { this.value = values; }', args);
      return hatch.value as unknown[];
    };
    if (internal('TargetFunction')) {
      return { place: null, scopes: [], bound: fetch('TargetFunction', 'BoundThis', 'BoundArgs') as never };
    }
    const at: Debugger.Location | undefined = internal('FunctionLocation')?.value;
    return {
      place: at ? { script: at.scriptId, line: at.lineNumber, column: at.columnNumber ?? 0 } : null,
      scopes: Array.from((fetch('Scopes')[0] ?? []) as Scope[]),
      bound: null,
    };
  } finally {
    hatch.value = undefined;
    post('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP });
  }
}

export const pathOfUrl = (url: string): string => (url.startsWith('file:') ? fileURLToPath(url) : url);

/** Slow for a script not met before, since the debugger then lists every script of the process. */
export function scriptById(id: string): Script | undefined {
  if (!scripts.has(id)) {
    post('Debugger.enable');
    post('Debugger.disable');
  }
  return scripts.get(id);
}
