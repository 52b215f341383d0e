import { printable } from '../../common/printable';
import { counted, formatBytes } from '../../common/units';
import { Frame } from '../../frame/frame';
import { AMBER, faint, htmlTable, safe } from '../../frame/html-table';
import { textTable } from '../../frame/text-table';
import type { BlockReport, DfsReport, FileReport, Health, ReplicaReport } from '../../storage/simulated/report-types';
import { bundle, GREEN, line, type MimeBundle, RED, TRACK } from './html';

const SHOWN_FILES = 20;
const SHOWN_BLOCKS = 32;

/** Worst first. */
const HEALTH: Record<Health, string> = { lost: RED, 'under-replicated': AMBER, healthy: GREEN };

// Each state has a sign as well as a colour, for plain text and for readers who cannot tell the colours apart.
const STATES: Record<ReplicaReport['state'] | 'none', { sign: string; style: string; meaning: string }> = {
  good: { sign: '#', style: `background:${GREEN};color:transparent`, meaning: 'replica' },
  corrupt: { sign: 'x', style: `background:${RED};color:white`, meaning: 'corrupt' },
  missing: { sign: '?', style: `background:${AMBER};color:white`, meaning: 'missing' },
  stopped: { sign: '-', style: 'background:#8b8d98;color:white', meaning: 'on a stopped node' },
  none: { sign: '.', style: `background:${TRACK};color:transparent`, meaning: 'not on this node' },
};

type State = keyof typeof STATES;

export function isDfsReport(value: unknown): value is DfsReport {
  return (value as DfsReport | null | undefined)?.kind === 'dfs report';
}

function stateOn(block: BlockReport, node: number): State {
  return block.replicas.find((replica) => replica.node === node)?.state ?? 'none';
}

function square(state: State, title: string): string {
  const { sign, style } = STATES[state];
  const shape = 'display:inline-block;width:12px;height:12px;margin:1px;font:10px/12px monospace;text-align:center';
  return `<span title="${safe(title)}" style="${shape};${style}">${sign}</span>`;
}

function blockMapHtml(files: readonly FileReport[], nodes: readonly number[]): string {
  const cell = (tag: string, html: string): string => `<${tag} style="text-align:left">${html}</${tag}>`;
  const rows = files.map(({ path, size, health, blocks }) => {
    const more = blocks.length > SHOWN_BLOCKS ? faint(` +${blocks.length - SHOWN_BLOCKS}`) : '';
    const squares = (node: number): string[] =>
      blocks
        .slice(0, SHOWN_BLOCKS)
        .map((block) => square(stateOn(block, node), `${block.name}, ${formatBytes(block.size)}`));
    const facts = [safe(path), formatBytes(size), `<span style="color:${HEALTH[health]}">${health}</span>`];
    return [...facts, ...nodes.map((node) => squares(node).join('') + more)].map((html) => cell('td', html));
  });
  const head = ['file', 'size', 'health', ...nodes.map((node) => `node ${node}`)].map((name) => cell('th', name));
  const body = rows.map((cells) => `<tr>${cells.join('')}</tr>`).join('');
  const legend = Object.entries(STATES).map(([state, { meaning }]) => `${square(state as State, meaning)} ${meaning}`);
  return `<table style="margin-left:0"><thead><tr>${head.join('')}</tr></thead><tbody>${body}</tbody></table>${line(faint(legend.join(' &nbsp; ')))}`;
}

function blockMapText(files: readonly FileReport[], nodes: readonly number[]): string[] {
  const rows = files.map(({ path, health, blocks }) => {
    const signs = (node: number): string[] =>
      blocks.slice(0, SHOWN_BLOCKS).map((block) => STATES[stateOn(block, node)].sign);
    return { file: path, health, ...Object.fromEntries(nodes.map((node) => [`node ${node}`, signs(node).join('')])) };
  });
  const legend = Object.values(STATES).map(({ sign, meaning }) => `${sign} ${meaning}`);
  return ['', textTable(Frame.from(rows), { maxRows: SHOWN_FILES, maxColumns: Infinity }), legend.join(', ')];
}

/** What a NameNode's web page shows: health, usage and nodes, and a map of where each file's blocks lie. */
export function dfsReportView({ path, health, verified, used, remaining, nodes, files }: DfsReport): MimeBundle {
  const blocks = files.flatMap((file) => file.blocks);
  const troubles = (['lost', 'under-replicated'] as const).flatMap((kind) => {
    const count = blocks.filter((block) => block.health === kind).length;
    return count > 0 ? `${count} ${kind}` : [];
  });
  const facts = [
    counted(files.length, 'file'),
    counted(blocks.length, 'block') + (troubles.length > 0 ? ` (${troubles.join(', ')})` : ''),
    `${formatBytes(used)} used, ${formatBytes(remaining)} free`,
  ].join(' · ');
  const nodeTable = Frame.from(
    nodes.map(({ id, state, blocks, used, remaining }) => ({
      node: id,
      state,
      blocks,
      used: formatBytes(used),
      free: formatBytes(remaining),
    })),
  );
  const order = Object.keys(HEALTH);
  const shown = files.toSorted((a, b) => order.indexOf(a.health) - order.indexOf(b.health)).slice(0, SHOWN_FILES);
  const ids = nodes.map(({ id }) => id);
  const remarks = [
    ...(shown.length < files.length ? [`The map shows ${shown.length} files, the worst first.`] : []),
    verified ? 'Every replica was read and checked.' : 'No data was read. dfs.fsck() checks every replica.',
  ].join(' ');
  const sizes = { maxRows: nodes.length };
  const heading = `<b>${safe(path)}</b> is <b style="color:${HEALTH[health]}">${health}</b> · ${facts}`;
  return bundle(
    line(heading) +
      htmlTable(nodeTable, sizes) +
      (shown.length > 0 ? blockMapHtml(shown, ids) : '') +
      line(faint(remarks)),
    [
      `${printable(path)} is ${health} · ${facts}`,
      '',
      textTable(nodeTable, sizes),
      ...(shown.length > 0 ? blockMapText(shown, ids) : []),
      remarks,
    ],
  );
}
