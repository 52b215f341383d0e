import type { Axis, Chart, Panel } from './chart';
import { FONT_SIZE, label, MOST_LEGEND_ENTRIES, textWidth } from './style';

const USUAL_WIDTH = 900;
export const LEGEND_ROW = 20;
export const LEGEND_SWATCH = 22;

export interface LegendEntry {
  readonly name: string;
  readonly color: string;
  /** From the left of the drawing area, in pixels. */
  readonly left: number;
  readonly row: number;
}

/** In pixels. The margins lie around the drawing area. */
export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
  readonly legend: readonly LegendEntry[];
}

function legendOf({ panels }: Chart, width: number): LegendEntry[] {
  const colors = new Map<string, string>();
  for (const mark of panels.flatMap(({ marks }) => marks)) {
    if ('name' in mark && mark.name !== undefined) colors.set(mark.name, mark.color);
  }
  if (colors.size < 2 || colors.size > MOST_LEGEND_ENTRIES) return [];
  let end = 0;
  let row = 0;
  return [...colors].map(([name, color]) => {
    const size = LEGEND_SWATCH + textWidth(label(name), FONT_SIZE.text) + 24;
    if (end + size > width) [end, row] = [0, row + 1];
    end += size;
    return { name, color, left: end - size, row };
  });
}

function widestCategory({ categories = [] }: Axis): number {
  return categories.reduce((most, name) => Math.max(most, textWidth(label(name), FONT_SIZE.ticks)), 0);
}

/** Whether this panel is the one that labels its horizontal axis. */
export function labelsX(chart: Chart, panel: Panel): boolean {
  return chart.panels.findLast(({ x }) => x === panel.x) === panel;
}

export function layOut(chart: Chart): Layout {
  const [{ x, y, marks }] = chart.panels;
  const left = Math.ceil(Math.max(72, widestCategory(y) + 20, 0.72 * widestCategory(x)));
  const right = marks[0]?.kind === 'matrix' ? 80 : 24;
  const bottom = Math.ceil(x.categories ? 0.72 * widestCategory(x) + 28 : 56);
  const width = chart.width ? left + chart.width + right : USUAL_WIDTH;
  const legend = legendOf(chart, width - left - right);
  const top = (chart.subtitle ? 60 : 42) + LEGEND_ROW * ((legend.at(-1)?.row ?? -1) + 1);
  return { width, height: top + chart.height + bottom, left, right, top, bottom, legend };
}
