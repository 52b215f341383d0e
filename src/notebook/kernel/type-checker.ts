// Type checks, completion and hover docs come from tslab, which carries declarations from cell to cell.
import { readFileSync } from 'node:fs';
import ts from '@typescript/typescript6';
import type { CompletionInfo, Converter, Diagnostic, IsCompleteResult } from 'tslab/dist/converter';
import { printQuickInfo } from 'tslab/dist/inspect';
import { API_TYPES, noticeEdits, tslab } from './tslab';

const KERNEL_GLOBALS = `
/** Shows values now, as the last expression of a cell is shown. */
declare function display(...values: unknown[]): void;
`;

/** The names of the API's types, which unlike its values cannot be asked for at run time. */
function exportedNames(): string[] {
  const file = ts.createSourceFile(API_TYPES, readFileSync(API_TYPES, 'utf8'), ts.ScriptTarget.Latest);
  return file.statements
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause }) => (exportClause && ts.isNamedExports(exportClause) ? exportClause.elements : []))
    .map(({ name }) => name.text);
}

export interface Checked {
  readonly problems: readonly Diagnostic[];
  /** Makes the cell's declarations known to later cells. */
  commit(): void;
}

export class TypeChecker {
  private started: Converter | undefined;
  private declarations: string;

  constructor(apiNames: readonly string[]) {
    const names = new Set([...apiNames, ...exportedNames()]);
    this.declarations = `import { ${[...names].join(', ')} } from 'tsmr';${KERNEL_GLOBALS}`;
  }

  /** The first check reads all the declarations of Node and of tsmr, so it is best done ahead of the first cell. */
  warmUp(): void {
    if (!this.started) this.check("const out = await mapreduce('', (_, log) => keyval(log.col(''), 1));");
  }

  check(code: string): Checked {
    noticeEdits();
    const { diagnostics, declOutput } = this.converter.convert(this.declarations, code);
    const commit = (): void => {
      this.declarations = declOutput ?? this.declarations;
    };
    return { problems: diagnostics, commit };
  }

  complete(code: string, position: number): CompletionInfo {
    return this.converter.complete(this.declarations, code, position);
  }

  /** The type and the doc comment of the name at `position`. */
  describe(code: string, position: number): string | null {
    const info = this.converter.inspect(this.declarations, code, position);
    return info ? printQuickInfo(info) : null;
  }

  isComplete(code: string): IsCompleteResult {
    return tslab.isCompleteCode(code);
  }

  private get converter(): Converter {
    this.started ??= tslab.createConverter();
    return this.started;
  }
}
