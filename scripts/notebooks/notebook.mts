import { readFileSync } from 'node:fs';
import { KERNEL_METADATA } from '#dist/src/notebook/kernelspec';

type Text = string | string[];

export interface Cell {
  readonly cell_type: 'code' | 'markdown';
  readonly source: Text;
  readonly outputs?: readonly { readonly text?: Text; readonly data?: Record<string, Text> }[];
}

export interface Notebook {
  readonly cells: readonly Cell[];
}

export const joined = (text: Text = ''): string => [text].flat().join('');

/** Each ```ts block becomes a cell. One fenced as ```ts no-run stays part of the prose. */
function fromMarkdown(markdown: string): Notebook {
  const cells = markdown
    .split(/^```ts\n([\s\S]*?)^```$/m)
    .map((text, at) => ({ source: text.trim(), isCode: at % 2 === 1 }))
    .filter(({ source }) => source !== '')
    .map(({ source, isCode }, at) => ({
      id: `cell-${at + 1}`,
      metadata: {},
      source,
      ...(isCode
        ? { cell_type: 'code' as const, execution_count: null, outputs: [] }
        : { cell_type: 'markdown' as const }),
    }));
  const notebook = { cells, metadata: { kernelspec: KERNEL_METADATA }, nbformat: 4, nbformat_minor: 5 };
  return notebook;
}

/** Reads a notebook, or a Markdown page as one. */
export function readNotebook(path: string): Notebook {
  const text = readFileSync(path, 'utf8');
  return path.endsWith('.md') ? fromMarkdown(text) : JSON.parse(text);
}

export function plainOutput({ outputs = [] }: Cell): string {
  return outputs.map(({ text, data }) => joined(text ?? data?.['text/plain']).trimEnd()).join('\n');
}
