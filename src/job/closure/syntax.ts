import {
  type AnyNode,
  getLineInfo,
  type Identifier,
  type MethodDefinition,
  type Property,
  type PropertyDefinition,
  parse,
} from 'acorn';
import { analyze } from 'eslint-scope';
import { BASE_CLASS, DYNAMIC_IMPORT, type FunctionForm } from './shipment';

/** How a function uses a variable that is declared outside it. */
export interface Use {
  assigned: boolean;
  /** The `a` of each `variable.a`; `null` once the variable is used in any other way. */
  members: Set<string> | null;
  /** One of those members that the function assigns to. */
  assignedMember: string | null;
  /** The text of each `variable('text')`, which is how `require` is used. */
  readonly literalCalls: Set<string>;
}

export interface Syntax {
  readonly form: FunctionForm;
  readonly source: string;
  readonly uses: ReadonlyMap<string, Use>;
  /** The place, counted from 0 within `source`, that V8 gives as the function's location. */
  readonly anchor: { readonly line: number; readonly column: number };
  readonly hasPrivateMembers: boolean;
  /** Something that works only where the function was written. */
  readonly obstacle:
    | 'this'
    | 'super'
    | 'arguments'
    | 'eval'
    | 'import.meta'
    | 'static #field'
    | 'computed field'
    | null;
}

type Node = AnyNode & { parent?: Node };

const CACHED_SOURCES = 2000;
const cache = new Map<string, Syntax>();

function* descendants(node: Node): Generator<Node> {
  yield node;
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type !== 'string') continue;
    Object.defineProperty(child, 'parent', { value: node });
    yield* descendants(child);
  }
}

/** Parsed as a module, because tasks run all code in strict mode. */
function parseFunction(source: string): { nodes: Node[]; root: Node; form: FunctionForm; offset: number } {
  const parseAll = (code: string): Node[] => [
    ...descendants(parse(code, { ecmaVersion: 'latest', sourceType: 'module', ranges: true })),
  ];
  try {
    const nodes = parseAll(`(${source})`);
    return { nodes, root: nodes[2], form: nodes[2].type === 'ClassExpression' ? 'class' : 'function', offset: 1 };
  } catch (error) {
    if (/^(class|(async\s+)?function)\b/.test(source)) throw error;
    const nodes = parseAll(`({${source}})`);
    return { nodes, root: (nodes[3] as Property).value as Node, form: 'method', offset: 2 };
  }
}

/**
 * Blanks what runs when a function is defined: computed names, static initialisers and `extends`. Their results
 * are shipped as they are now. Running them again might give others, and V8 may have dropped their variables.
 */
function withoutDefinitionCode(source: string, root: Node, offset: number): string {
  let text = source;
  const blank = (node: Node, replacement: string): void => {
    const [start, end] = [node.start - offset, node.end - offset];
    const spaces = text.slice(start + replacement.length, end).replace(/[^\n]/g, ' ');
    text = text.slice(0, start) + replacement + spaces + text.slice(end);
  };
  if (root.parent?.type === 'Property' && root.parent.computed) blank(root.parent.key, '0');
  if (root.type !== 'ClassExpression') return text;
  if (root.superClass) blank(root.superClass, BASE_CLASS);
  for (const member of root.body.body) {
    if (member.type === 'StaticBlock' || (member.type === 'MethodDefinition' && hasVariableName(member))) {
      blank(member, ';');
    } else if (member.type === 'PropertyDefinition' && member.static && member.value) {
      blank(member.value, '0');
    }
  }
  return text;
}

function withImportAsVariable(source: string, nodes: readonly Node[], offset: number): string {
  const starts = nodes.filter(({ type }) => type === 'ImportExpression').map(({ start }) => start - offset);
  return starts.reduce((text, at) => text.slice(0, at) + DYNAMIC_IMPORT + text.slice(at + 'import'.length), source);
}

function hasVariableName({ computed, key }: MethodDefinition | PropertyDefinition): boolean {
  const isWellKnown =
    key.type === 'MemberExpression' && key.object.type === 'Identifier' && key.object.name === 'Symbol';
  return computed && key.type !== 'Literal' && !isWellKnown;
}

/** The function or field initialiser that gives `node` its `this`, `super` and `arguments`. */
function owner(node: Node): Node | null {
  const { parent } = node;
  if (!parent) return null;
  if (['FunctionExpression', 'FunctionDeclaration', 'StaticBlock'].includes(parent.type)) return parent;
  if (parent.type === 'PropertyDefinition' && parent.value === node) return parent;
  return owner(parent);
}

function isAssigned(node: Node): boolean {
  const parent = node.parent as Node;
  if (parent.type === 'UnaryExpression') return parent.operator === 'delete';
  return parent.type === 'UpdateExpression' || (parent.type === 'AssignmentExpression' && parent.left === node);
}

function findUses(program: Node): Map<string, Use> {
  const uses = new Map<string, Use>();
  const options = { ecmaVersion: 2022, sourceType: 'module', fallback: 'iteration' } as const;
  for (const reference of analyze(program as never, options).globalScope?.through ?? []) {
    const node = reference.identifier as Identifier & Node;
    const parent = node.parent as Node;
    const use: Use = uses.get(node.name) ?? {
      assigned: false,
      members: new Set(),
      assignedMember: null,
      literalCalls: new Set(),
    };
    uses.set(node.name, use);
    use.assigned ||= reference.isWrite();
    if (parent.type === 'MemberExpression' && !parent.computed && parent.property.type === 'Identifier') {
      use.members?.add(parent.property.name);
      if (isAssigned(parent)) use.assignedMember = parent.property.name;
    } else {
      use.members = null;
    }
    const argument = parent.type === 'CallExpression' && parent.callee === node ? parent.arguments[0] : undefined;
    if (argument?.type === 'Literal' && typeof argument.value === 'string') use.literalCalls.add(argument.value);
  }
  uses.delete(BASE_CLASS);
  return uses;
}

function findObstacle(nodes: Node[], root: Node, uses: Map<string, Use>): Syntax['obstacle'] {
  for (const node of nodes) {
    if (node.type === 'ThisExpression' && owner(node) === null) return 'this';
    if (node.type === 'Super' && (owner(node) ?? root) === root) return 'super';
    if (node.type === 'MetaProperty' && node.meta.name === 'import') return 'import.meta';
    if (node.type !== 'PropertyDefinition' || node.parent?.parent !== root) continue;
    if (node.static && node.key.type === 'PrivateIdentifier') return 'static #field';
    if (hasVariableName(node)) return 'computed field';
  }
  return (['arguments', 'eval'] as const).find((name) => uses.has(name)) ?? null;
}

function anchorOf(root: Node, source: string, offset: number): Syntax['anchor'] {
  const members = root.type === 'ClassExpression' ? root.body.body : [];
  const init = members.find((member) => member.type === 'MethodDefinition' && member.kind === 'constructor');
  const node = init ? ((init as MethodDefinition).value as Node) : root;
  const start = node.start - offset;
  const { line, column } = getLineInfo(source, node.type === 'FunctionExpression' ? source.indexOf('(', start) : start);
  return { line: line - 1, column };
}

function analyse(written: string): Syntax {
  const first = parseFunction(written);
  const source = withoutDefinitionCode(
    withImportAsVariable(written, first.nodes, first.offset),
    first.root,
    first.offset,
  );
  const { nodes, root, form, offset } = source === written ? first : parseFunction(source);
  const uses = findUses(nodes[0]);
  const members = root.type === 'ClassExpression' ? root.body.body : [];
  return {
    form,
    source,
    uses,
    anchor: anchorOf(root, source, offset),
    hasPrivateMembers: members.some((m) => m.type !== 'StaticBlock' && !m.static && m.key.type === 'PrivateIdentifier'),
    obstacle: findObstacle(nodes, root, uses),
  };
}

/** What the text of a function says about it. Throws a `SyntaxError` if the text does not stand on its own. */
export function syntaxOf(target: object): Syntax {
  const written = Function.prototype.toString.call(target);
  if (cache.size >= CACHED_SOURCES) cache.clear();
  return cache.getOrInsertComputed(written, () => analyse(written));
}
