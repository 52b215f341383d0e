import { group, range } from 'd3-array';
import type { Band, Bars, Dots, Line, Mark, Matrix, Points } from '../chart';
import * as style from '../style';
import { element, pixels, text } from './elements';
import type { Scale } from './scales';

export interface Scales {
  readonly x: Scale;
  readonly y: Scale;
}

const rectangle = (x0: number, y0: number, x1: number, y1: number): string =>
  `M${pixels(x0)} ${pixels(y0)}H${pixels(x1)}V${pixels(y1)}H${pixels(x0)}z`;

function dots({ x, y, color }: Dots | Line, scales: Scales): string {
  const opacity = x.length > style.FEW_READINGS ? style.OPACITY.dots : 1;
  const marks = range(x.length).flatMap((index) =>
    Number.isNaN(y[index]) ? [] : `M${Math.round(scales.x.at(x[index]))} ${Math.round(scales.y.at(y[index]))}h0`,
  );
  // One path is one coat of paint. Several let dense places grow darker, at far less size than an element a dot.
  const coats = [...group(marks, (_, index) => index % 6).values()].map((coat) =>
    element('path', { d: coat.join('') }),
  );
  const pen = {
    stroke: color,
    'stroke-width': style.DOT_SIZE,
    'stroke-linecap': 'round',
    'stroke-opacity': `${opacity}`,
  };
  return element('g', pen, coats.join(''));
}

/** In half pixels, and each step relative to the last, which takes half the space of plain coordinates. */
function linePath({ x, y }: Points, scales: Scales): string {
  const [from, to] = scales.x.domain;
  let path = '';
  let last: readonly number[] | null = null;
  x.forEach((value, index) => {
    const shown = value >= from && value <= to && !Number.isNaN(y[index]);
    const next = shown ? [Math.round(2 * scales.x.at(value)), Math.round(2 * scales.y.at(y[index]))] : null;
    if (next) path += last ? ` ${next[0] - last[0]} ${next[1] - last[1]}` : `M${next[0]} ${next[1]}l0 0`;
    last = next;
  });
  return path.replaceAll(' -', '-');
}

function line(mark: Line, scales: Scales): string {
  const pen = { fill: 'none', stroke: mark.color, 'stroke-width': 2 * style.LINE_WIDTH, 'stroke-linejoin': 'round' };
  const path = element('path', { ...pen, transform: 'scale(.5)', d: linePath(mark, scales) });
  return mark.x.length > style.FEW_READINGS ? path : path + dots(mark, scales);
}

function bars({ x, y, width, horizontal, color }: Bars, { x: across, y: up }: Scales): string {
  const half = 0.47 * width;
  const shapes = x.map((at, index) =>
    horizontal
      ? rectangle(across.at(0), up.at(y[index] - half), across.at(at), up.at(y[index] + half))
      : rectangle(across.at(at - half), up.at(0), across.at(at + half), up.at(y[index])),
  );
  return element('path', { fill: color, 'fill-opacity': `${style.OPACITY.bars}`, d: shapes.join('') });
}

function band({ range }: Band, { x, y }: Scales): string {
  const [from, to] = range.map((value) => x.at(Math.min(Math.max(value, x.domain[0]), x.domain[1])));
  const [bottom, top] = y.domain.map(y.at);
  if (range[0] !== range[1]) {
    return element('path', {
      fill: style.ALERT,
      opacity: `${style.OPACITY.band}`,
      d: rectangle(from, top, to, bottom),
    });
  }
  const pen = { stroke: style.ALERT, 'stroke-width': 1.5, 'stroke-dasharray': '6 5' };
  return element('line', { ...pen, x1: from, x2: from, y1: top, y2: bottom });
}

function colorBar({ x, y }: Scales): string {
  const left = x.at(x.domain[1]) + 16;
  const [top, bottom] = y.domain.map(y.at);
  const heightOf = (r: number): number => top + ((1 - r) / 2) * (bottom - top);
  const stops = [1, 0, -1].map((r) =>
    element('stop', { offset: `${(1 - r) / 2}`, 'stop-color': style.correlationColor(r) }),
  );
  return [
    element('linearGradient', { id: 'tsmr-r', x2: 0, y2: 1 }, stops.join('')),
    element('rect', { x: left, y: top, width: 12, height: bottom - top, fill: 'url(#tsmr-r)' }),
    ...[-1, -0.5, 0, 0.5, 1].map((r) => text(String(r), left + 17, heightOf(r), { size: style.FONT_SIZE.ticks })),
  ].join('');
}

function matrix({ rows }: Matrix, scales: Scales): string {
  const { x, y } = scales;
  const cells = rows.flatMap((cells, row) => cells.flatMap((r, column) => (Number.isNaN(r) ? [] : { r, row, column })));
  const half = rows.length <= 60 ? 0.5 - 0.5 / (x.at(1) - x.at(0)) : 0.5;
  const shades = [...group(cells, ({ r }) => style.correlationColor(r))].map(([fill, alike]) => {
    const shapes = alike.map(({ row, column }) =>
      rectangle(x.at(column - half), y.at(row - half), x.at(column + half), y.at(row + half)),
    );
    return element('path', { fill, d: shapes.join('') });
  });
  const values = (rows.length > style.FEW_NAMES ? [] : cells).map(({ r, row, column }) =>
    text(style.cellValue(r), x.at(column), y.at(row), {
      anchor: 'middle',
      size: style.FONT_SIZE.ticks,
      color: style.cellInk(r),
    }),
  );
  return [...shades, ...values, colorBar(scales)].join('');
}

export function drawMark(mark: Mark, scales: Scales): string {
  switch (mark.kind) {
    case 'line':
      return line(mark, scales);
    case 'dots':
      return dots(mark, scales);
    case 'bars':
      return bars(mark, scales);
    case 'band':
      return band(mark, scales);
    case 'matrix':
      return matrix(mark, scales);
  }
}
