import { existsSync, readFileSync } from 'node:fs';
import { SourceMap, type SourceMapping } from 'node:module';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { pathOfUrl, type Script, scriptById } from './inspector';
import { OWN_FOLDER } from './library';
import { SCRIPT_PREFIX } from './shipment';

const SHIPPED_FRAME = new RegExp(`${SCRIPT_PREFIX}(\\d+):(\\d+):(\\d+)`, 'g');

/** The map of a script, and the address that the names of its sources are relative to. */
function sourceMapOf({ url, sourceMapURL }: Script): { map: SourceMap; base: URL | null } | null {
  if (!sourceMapURL) return null;
  const script = isAbsolute(pathOfUrl(url)) ? pathToFileURL(pathOfUrl(url)) : null;
  if (sourceMapURL.startsWith('data:')) {
    const json = Buffer.from(sourceMapURL.slice(sourceMapURL.indexOf(',') + 1), 'base64').toString();
    return { map: new SourceMap(JSON.parse(json)), base: script };
  }
  const file = script && new URL(sourceMapURL, script);
  return file && existsSync(file) ? { map: new SourceMap(JSON.parse(readFileSync(file, 'utf8'))), base: file } : null;
}

/** A host such as vitest keeps its maps to itself, but applies them to the stack of an error made at that place. */
function positionByHost({ url }: Script, line: number, column: number): string {
  const place = { filename: pathOfUrl(url), lineOffset: line - 1, columnOffset: column - 1 };
  const [, frame = ''] = String(runInThisContext('new Error().stack', place)).split('\n');
  return `${place.filename}:${/\d+:\d+(?=\)?$)/.exec(frame)?.[0] ?? `${line}:${column}`}`;
}

/** `file:line:column` in the text that the user wrote, for a position in what was compiled from it. */
function originalPosition(script: Script, line: number, column: number): string {
  const found = sourceMapOf(script);
  const entry: Partial<SourceMapping> = found?.map.findEntry(line - 1, column - 1) ?? {};
  const { originalSource, originalLine = 0, originalColumn = 0 } = entry;
  if (originalSource === undefined) return positionByHost(script, line, column);
  const file = found?.base ? pathOfUrl(new URL(originalSource, found.base).href) : script.url;
  return `${file}:${originalLine + 1}:${originalColumn + 1}`;
}

/** Makes the stack of an error from a task point at the user's own files or cells. Call it where `capture` ran. */
export function locateStack(stack: string): string {
  return stack.replace(SHIPPED_FRAME, (frame, id, line, column) => {
    const script = scriptById(id);
    return script ? originalPosition(script, Number(line), Number(column)) : frame;
  });
}

/** The lines of a stack that name a place in the user's code. Those of Node, tsmr and its pool tell nothing. */
export function userFrames(stack: string): string[] {
  const isOurs = (frame: string): boolean => frame.includes(OWN_FOLDER) || /[( ]node:|[\\/]piscina[\\/]/.test(frame);
  return stack.split('\n').filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line) && !isOurs(line));
}
