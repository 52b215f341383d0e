// What tslab's fork of TypeScript 5.0 exports beyond TypeScript itself, made of TypeScript 6's unlisted functions.
import ts from '@typescript/typescript6';

type Described = Pick<ts.QuickInfo, 'displayParts' | 'documentation' | 'tags'>;

interface Unlisted {
  readonly nullTransformationContext: ts.TransformationContext;
  readonly Completions: { getCompletionsAtPosition(...args: unknown[]): ts.CompletionInfo | undefined };
  readonly SymbolDisplay: {
    getSymbolDisplayPartsDocumentationAndSymbolKind(
      checker: ts.TypeChecker,
      symbol: ts.Symbol,
      file: ts.SourceFile,
      container: ts.Node | undefined,
      node: ts.Node,
    ): Described;
  };
  bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void;
  getContainerNode(node: ts.Node): ts.Node | undefined;
  getTouchingPropertyName(file: ts.SourceFile, position: number): ts.Node;
}

export const unlisted = ts as unknown as Unlisted;

function describeName(file: ts.SourceFile, checker: ts.TypeChecker, _: unknown, position: number): Described | null {
  const node = unlisted.getTouchingPropertyName(file, position);
  const symbol = node === file ? undefined : checker.getSymbolAtLocation(node);
  if (!symbol || checker.isUnknownSymbol(symbol)) return null;
  const container = unlisted.getContainerNode(node);
  return unlisted.SymbolDisplay.getSymbolDisplayPartsDocumentationAndSymbolKind(checker, symbol, file, container, node);
}

export const TSLAB_ADDITIONS: Record<string, unknown> = {
  Completions: { getCompletionsAtPositionForTslab: unlisted.Completions.getCompletionsAtPosition },
  getDefaultTypeRoots: (): string[] => [],
  getNullTransformationContext: (): ts.TransformationContext => unlisted.nullTransformationContext,
  getPreEmitDiagnosticsOfFiles: (program: ts.Program, files: ts.SourceFile[]): ts.Diagnostic[] =>
    files.flatMap((file) => ts.getPreEmitDiagnostics(program, file)),
  getQuickInfoAtPosition: describeName,
};
