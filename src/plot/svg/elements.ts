import { escapeHtml } from '../../common/html';
import { FONT_SIZE, INK, label } from '../style';

type Attributes = Readonly<Record<string, string | number | undefined>>;

/** To a tenth of a pixel. */
export const pixels = (value: number): number => Math.round(10 * value) / 10;

/** `content` is markup already. */
export function element(name: string, attributes: Attributes, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${typeof value === 'number' ? pixels(value) : escapeHtml(value)}"`,
  );
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

export interface TextStyle {
  readonly anchor?: 'start' | 'middle' | 'end';
  readonly size?: number;
  readonly color?: string;
  readonly bold?: boolean;
  /** In degrees, clockwise. */
  readonly turn?: number;
  readonly longest?: number;
}

/** Centred vertically on `y`. */
export function text(content: string, x: number, y: number, style: TextStyle = {}): string {
  const { anchor, size = FONT_SIZE.text, color = INK, bold, turn, longest } = style;
  const attributes = {
    transform: `translate(${pixels(x)} ${pixels(y)})${turn ? ` rotate(${turn})` : ''}`,
    y: 0.35 * size,
    'text-anchor': anchor,
    'font-size': size,
    'font-weight': bold ? 600 : undefined,
    fill: color,
  };
  return element('text', attributes, escapeHtml(label(content, longest)));
}
