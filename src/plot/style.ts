import { printable } from '../common/printable';

// Backgrounds are transparent and the colours are mid-tones, so that one figure suits light and dark pages.
export const INK = '#768090';
export const GRID = 'rgba(128,138,153,0.2)';
export const ALERT = '#d1495b';
export const FONT = 'system-ui, -apple-system, Segoe UI, Roboto, Helvetica, Arial, sans-serif';
export const FONT_SIZE = { title: 15, text: 12, ticks: 11 };
export const OPACITY = { dots: 0.45, bars: 0.75, band: 0.13 };
export const LINE_WIDTH = 1.4;
export const DOT_SIZE = 4;
/** A line this short shows its readings as dots too. */
export const FEW_READINGS = 40;
/** A matrix this small shows its values. */
export const FEW_NAMES = 14;

const PALETTE = '#3b82c4 #e8833a #3aa675 #d1495b #8d6cc4 #2fb0c0 #c9a227 #d36fb0 #7f8c9a #9a6f4b'.split(' ');
export const MOST_LEGEND_ENTRIES = PALETTE.length;

export const colorAt = (index: number): string => PALETTE[index % PALETTE.length];

const SHADES = { negative: [200, 90, 20], none: [240, 242, 245], positive: [33, 102, 172] };

/** Orange for -1, pale grey for 0 and blue for 1. */
export function correlationColor(r: number): string {
  const strength = Math.round(50 * Math.abs(r)) / 50;
  const full = r < 0 ? SHADES.negative : SHADES.positive;
  return `rgb(${SHADES.none.map((pale, channel) => Math.round(pale + strength * (full[channel] - pale)))})`;
}

/** The colour of a value that is written on its cell. */
export const cellInk = (r: number): string => (Math.abs(r) > 0.7 ? '#fff' : '#2b3340');

/** Users' text on one line of limited length, with nothing in it that XML forbids. */
export function label(text: string, longest = 40): string {
  const characters = [...printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : characters.join('');
}

/** A guess, since no font is at hand to measure. */
export const textWidth = (text: string, size: number): number => 0.6 * size * text.length;

/** The most characters of a title that fit along an axis of this many pixels. */
export const titleRoom = (pixels: number): number =>
  Math.min(40, Math.floor(pixels / textWidth(' ', FONT_SIZE.text)) + 2);

/** A correlation as its cell shows it, never as -0.00. */
export const cellValue = (r: number): string => (Math.round(100 * r) / 100).toFixed(2);
