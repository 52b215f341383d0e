import { escapeHtml } from '../../common/html';
import type { Axis, Chart, Mark, Panel, Range } from '../chart';
import { type Layout, LEGEND_ROW, LEGEND_SWATCH, labelsX, layOut } from '../layout';
import { FONT, FONT_SIZE, GRID, label, textWidth, titleRoom } from '../style';
import { element, pixels, text } from './elements';
import { drawMark } from './marks';
import { type Scale, scaleOf } from './scales';

const TICK = { size: FONT_SIZE.ticks };

function gridLines(axis: Axis, { ticks }: Scale, segment: (at: number) => string): string {
  return axis.categories
    ? ''
    : element('path', { stroke: GRID, d: ticks.map(({ at }) => segment(pixels(at))).join('') });
}

function labelsBelow(axis: Axis, { ticks }: Scale, [left, right]: Range, bottom: number): string[] {
  if (axis.categories)
    return ticks.map(({ at, lines }) => text(lines[0], at, bottom + 10, { ...TICK, anchor: 'end', turn: -45 }));
  const depth = Math.max(1, ...ticks.map(({ lines }) => lines.length));
  return [
    ...ticks.flatMap(({ at, lines }) =>
      lines.map((line, row) => text(line, at, bottom + 13 * (row + 1), { ...TICK, anchor: 'middle' })),
    ),
    text(axis.title ?? '', (left + right) / 2, bottom + 13 * depth + 19, { anchor: 'middle' }),
  ];
}

/** `side` is -1 for the left edge and 1 for the right. */
function labelsBeside(
  { title = '', color }: Axis,
  { ticks }: Scale,
  edge: number,
  side: number,
  [bottom, top]: Range,
): string[] {
  const width = Math.max(0, ...ticks.map(({ lines }) => textWidth(lines[0], TICK.size)));
  const longest = titleRoom(bottom - top);
  return [
    ...ticks.map(({ at, lines }) =>
      text(lines[0], edge + 6 * side, at, { ...TICK, color, anchor: side < 0 ? 'end' : 'start' }),
    ),
    text(title, edge + side * Math.min(63, Math.max(side < 0 ? 46 : 0, width + 20)), (top + bottom) / 2, {
      anchor: 'middle',
      turn: -90,
      color,
      longest,
    }),
  ];
}

function drawPanel(chart: Chart, panel: Panel, layout: Layout): string {
  const { across = [0, 1], down = [0, 1], marks } = panel;
  const [left, right] = across.map((share) => layout.left + share * (layout.width - layout.left - layout.right));
  const [top, bottom] = down.map((share) => layout.top + share * chart.height);
  const onRight = (mark: Mark): boolean => mark.kind === 'line' && Boolean(mark.onRightAxis);
  const sharingX = chart.panels.flatMap((other) => (other.x === panel.x ? other.marks : []));
  const x = scaleOf(panel.x, sharingX, 'x', [left, right]);
  const y = scaleOf(
    panel.y,
    marks.filter((mark) => !onRight(mark)),
    'y',
    [bottom, top],
  );
  const rightY = scaleOf(panel.rightY ?? {}, marks.filter(onRight), 'y', [bottom, top]);
  return [
    gridLines(panel.x, x, (at) => `M${at} ${pixels(top)}V${pixels(bottom)}`),
    gridLines(panel.y, y, (at) => `M${pixels(left)} ${at}H${pixels(right)}`),
    ...marks.map((mark) => drawMark(mark, { x, y: onRight(mark) ? rightY : y })),
    ...(labelsX(chart, panel) ? labelsBelow(panel.x, x, [left, right], bottom) : []),
    ...labelsBeside(panel.y, y, left, -1, [bottom, top]),
    ...(panel.rightY ? labelsBeside(panel.rightY, rightY, right, 1, [bottom, top]) : []),
  ].join('');
}

function drawLegend({ legend, left, top }: Layout): string[] {
  const rows = (legend.at(-1)?.row ?? 0) + 1;
  return legend.flatMap((entry) => {
    const y = top - LEGEND_ROW * (rows - entry.row) + 6;
    return [
      element('rect', {
        x: left + entry.left,
        y: y - 2,
        width: LEGEND_SWATCH - 6,
        height: 4,
        rx: 2,
        fill: entry.color,
      }),
      text(entry.name, left + entry.left + LEGEND_SWATCH, y),
    ];
  });
}

/** The static picture, for wherever scripts do not run. Plotly itself needs a browser. */
export function drawSvg(chart: Chart): string {
  const layout = layOut(chart);
  const { width, height } = layout;
  const content = [
    element('title', {}, escapeHtml(label(chart.title, 200))),
    text(chart.title, 11, 18, { size: FONT_SIZE.title, bold: true, longest: Math.floor(width / 8.5) }),
    text(chart.subtitle ?? '', 11, 38, { longest: Math.floor(width / 6) }),
    ...drawLegend(layout),
    ...chart.panels.map((panel) => drawPanel(chart, panel, layout)),
  ];
  const canvas = { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'font-family': FONT };
  return element('svg', { xmlns: 'http://www.w3.org/2000/svg', ...canvas }, content.join(''));
}
