import ts from '@typescript/typescript6';

/** The name under which compiled code reaches its `CellRuntime`. */
const RUNTIME = 'ǂcell';

export interface CellRuntime {
  import(specifier: string): Promise<unknown>;
  /** Makes the names usable, just before they are assigned `value`, which it returns. */
  initialise(names: string[], value?: unknown): unknown;
  /** The end, in the cell's text, of the last statement that ran to completion. */
  reached: number;
}

export interface CompiledCell {
  /** An async generator function that yields wherever the cell awaits, and returns the cell's value. */
  readonly code: string;
  /** What the cell declares. The code only assigns to these, so that they outlive it and can be declared again. */
  readonly names: readonly string[];
  /** Every name in its functions. Only there can a use before the declaration get past the type check. */
  readonly inFunctions: ReadonlySet<string>;
}

const { factory } = ts;
const runtime = (member: keyof CellRuntime): ts.Expression =>
  factory.createPropertyAccessExpression(factory.createIdentifier(RUNTIME), member);

/** A rejection is reported at the `yield`, so that gets the place of what it waits for. */
const pause = (value: ts.Expression, place: ts.Node = value): ts.Expression =>
  factory.createParenthesizedExpression(ts.setSourceMapRange(factory.createYieldExpression(undefined, value), place));

const call = (member: keyof CellRuntime, ...args: ts.Expression[]): ts.Expression =>
  factory.createCallExpression(runtime(member), undefined, args);

/** What a declaration binds, as the left side of an assignment. Adds each name to `names`. */
function assignmentTarget(binding: ts.BindingName, names: Set<string>): ts.Expression {
  if (ts.isIdentifier(binding)) {
    names.add(binding.text);
    return binding;
  }
  const inner = ({ name, initializer }: ts.BindingElement): ts.Expression =>
    initializer ? factory.createAssignment(assignmentTarget(name, names), initializer) : assignmentTarget(name, names);
  if (ts.isArrayBindingPattern(binding)) {
    const items = binding.elements.map((item) => {
      if (ts.isOmittedExpression(item)) return item;
      return item.dotDotDotToken ? factory.createSpreadElement(inner(item)) : inner(item);
    });
    return factory.createArrayLiteralExpression(items);
  }
  const members = binding.elements.map((member) =>
    member.dotDotDotToken
      ? factory.createSpreadAssignment(inner(member))
      : factory.createPropertyAssignment(member.propertyName ?? (member.name as ts.Identifier), inner(member)),
  );
  return factory.createObjectLiteralExpression(members);
}

type Found = Record<'names' | 'inFunctions', Set<string>>;

/** Works on JavaScript: by now TypeScript has removed the types, and the imports that were only types. */
function rewrite(file: ts.SourceFile, { names, inFunctions }: Found, context: ts.TransformationContext): ts.SourceFile {
  function assign(binding: ts.BindingName, value: ts.Expression, isVar = false): ts.Expression {
    const bound = new Set<string>();
    const target = assignmentTarget(binding, bound);
    for (const name of bound) names.add(name);
    const list = factory.createArrayLiteralExpression([...bound].map((name) => factory.createStringLiteral(name)));
    // A `var` may read itself. A function or class is named only by an assignment that it stands in directly.
    return factory.createParenthesizedExpression(
      isVar || ts.isFunctionLike(value) || ts.isClassLike(value)
        ? factory.createComma(call('initialise', list), factory.createAssignment(target, value))
        : factory.createAssignment(target, call('initialise', list, value)),
    );
  }

  const assignAll = ({ declarations, flags }: ts.VariableDeclarationList): ts.Expression =>
    factory.createCommaListExpression(
      declarations.map(({ name, initializer }) =>
        assign(
          visit(name) as ts.BindingName,
          initializer ? expression(initializer) : factory.createVoidZero(),
          !(flags & ts.NodeFlags.BlockScoped),
        ),
      ),
    );

  // Inside a function, `import()` becomes `require()`, which travels to the workers with it.
  function visitInFunction(node: ts.Node): ts.Node {
    if (ts.isIdentifier(node)) inFunctions.add(node.text);
    const visited = ts.visitEachChild(node, visitInFunction, context);
    if (!ts.isCallExpression(visited) || visited.expression.kind !== ts.SyntaxKind.ImportKeyword) return visited;
    const required = factory.createCallExpression(factory.createIdentifier('require'), undefined, visited.arguments);
    const asModule = factory.createIdentifier('(async (loaded) => ({ default: loaded, ...loaded }))');
    return factory.createCallExpression(asModule, undefined, [required]);
  }

  function visit(node: ts.Node): ts.Node {
    if (ts.isFunctionLike(node) || ts.isClassLike(node)) return visitInFunction(node);
    if (ts.isAwaitExpression(node)) return pause(expression(node.expression), node);
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
      return call('import', expression(node.arguments[0]));
    }
    return ts.visitEachChild(node, visit, context);
  }
  const expression = (node: ts.Expression): ts.Expression => visit(node) as ts.Expression;

  function importAll({ importClause, moduleSpecifier }: ts.ImportDeclaration): ts.Expression {
    const { name, namedBindings } = importClause ?? {};
    const loaded = pause(call('import', moduleSpecifier));
    const whole = namedBindings && ts.isNamespaceImport(namedBindings) ? assign(namedBindings.name, loaded) : loaded;
    const members = namedBindings && ts.isNamedImports(namedBindings) ? namedBindings.elements : [];
    const elements = members.map((member) => factory.createBindingElement(undefined, member.propertyName, member.name));
    if (name) elements.push(factory.createBindingElement(undefined, 'default', name));
    return assign(factory.createObjectBindingPattern(elements), whole);
  }

  function asAssignment(node: ts.Statement): ts.Expression | undefined {
    if (ts.isImportDeclaration(node)) return importAll(node);
    if (ts.isVariableStatement(node)) {
      // What `using` declares is disposed of when the cell ends, so it stays the cell's own.
      return node.declarationList.flags & ts.NodeFlags.Using ? undefined : assignAll(node.declarationList);
    }
    if (ts.isFunctionDeclaration(node) && node.name) {
      const { asteriskToken, parameters, body, modifiers } = visitInFunction(node) as typeof node;
      const async = modifiers?.filter(({ kind }) => kind === ts.SyntaxKind.AsyncKeyword) as ts.Modifier[];
      const [none, block] = [undefined, body as ts.Block];
      return assign(
        node.name,
        factory.createFunctionExpression(async, asteriskToken, none, none, parameters, none, block),
      );
    }
    if (!ts.isClassDeclaration(node) || !node.name) return undefined;
    const { name, heritageClauses, members } = visitInFunction(node) as typeof node;
    return assign(node.name, factory.createClassExpression(undefined, name, undefined, heritageClauses, members));
  }

  const statements = file.statements.filter((node) => !ts.isExportDeclaration(node) && !ts.isEmptyStatement(node));
  const hoisted: ts.Statement[] = [];
  const body: ts.Statement[] = [];
  for (const node of statements) {
    const assignment = asAssignment(node);
    if (assignment && (ts.isFunctionDeclaration(node) || ts.isImportDeclaration(node))) {
      hoisted.push(factory.createExpressionStatement(assignment));
    } else if (node === statements.at(-1) && isResult(node)) {
      body.push(ts.setSourceMapRange(factory.createReturnStatement(expression(node.expression)), node));
    } else {
      body.push(assignment ? factory.createExpressionStatement(assignment) : (visit(node) as ts.Statement));
    }
    const end = factory.createNumericLiteral(Math.max(0, ts.getOriginalNode(node).end));
    body.push(factory.createExpressionStatement(factory.createAssignment(runtime('reached'), end)));
  }
  const cell = factory.createFunctionExpression(
    [factory.createModifier(ts.SyntaxKind.AsyncKeyword)],
    factory.createToken(ts.SyntaxKind.AsteriskToken),
    undefined,
    undefined,
    [factory.createParameterDeclaration(undefined, undefined, RUNTIME)],
    undefined,
    factory.createBlock([...hoisted, ...body], true),
  );
  return factory.updateSourceFile(file, [factory.createExpressionStatement(cell)]);
}

/** As in IPython, an assignment has no value to show. */
function isResult(node: ts.Statement): node is ts.ExpressionStatement {
  if (!ts.isExpressionStatement(node) || !ts.isExpressionStatement(ts.getOriginalNode(node))) return false;
  const kind = ts.isBinaryExpression(node.expression) ? node.expression.operatorToken.kind : ts.SyntaxKind.Unknown;
  return kind < ts.SyntaxKind.FirstAssignment || kind > ts.SyntaxKind.LastAssignment;
}

/** `name` is what stack frames call the cell. */
export function compileCell(source: string, name: string): CompiledCell {
  const found: Found = { names: new Set(), inFunctions: new Set() };
  const { outputText, sourceMapText = '' } = ts.transpileModule(source, {
    compilerOptions: {
      target: ts.ScriptTarget.ESNext,
      experimentalDecorators: true,
      module: ts.ModuleKind.ESNext,
      moduleDetection: ts.ModuleDetectionKind.Force,
      // An import that this cell does not use is still there for the next.
      verbatimModuleSyntax: true,
      removeComments: true,
      sourceMap: true,
    },
    transformers: { after: [(context) => (file) => rewrite(file, found, context)] },
  });
  const map = Buffer.from(JSON.stringify({ ...JSON.parse(sourceMapText), sources: [name] })).toString('base64');
  const code = outputText.replace(/\/\/# sourceMappingURL=.*\s*$/, '');
  return {
    code: `${code}//# sourceMappingURL=data:application/json;base64,${map}`,
    names: [...found.names],
    inFunctions: found.inFunctions,
  };
}
