// Rules pairs out by their first coefficients. By Cauchy-Schwarz, the rest can add no more to a dot product than
// the product of their lengths.
//
// A block has, for each of its signals, a row of coefficients. Beside it lie rows of f32, with a number for each
// signal: a factor and a shift, which make a pair's limit factor * factor - shift * shift, and then for each stop
// the length of the coefficients before it and the length of those after it.

/** Signals in a block, at most. */
const WIDTH: i32 = 256;
const ROW: i32 = WIDTH * 4;
const FACTORS: i32 = 0;
const SHIFTS: i32 = ROW;
const LENGTHS: i32 = 2 * ROW;

function totals(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
}

/** One lead's number times those of four partners. */
function times(lead: i32, partners: i32, row: i32): v128 {
  return f32x4.mul(v128.load32_splat(lead + row), v128.load(partners + row));
}

/**
 * For one lead and four partners: in the low four bits the pairs that may still pass, and in the next four those of
 * them that do not look like it so far, and are worth reading further.
 */
function judge(products: v128, lead: i32, partners: i32, stop: i32, slack: f32): i32 {
  const size = f32x4.add(f32x4.abs(f32x4.convert_i32x4_s(products)), f32x4.splat(slack));
  const limit = f32x4.sub(times(lead, partners, FACTORS), times(lead, partners, SHIFTS));
  const lengths = LENGTHS + stop * 2 * ROW;
  const open = i32x4.bitmask(f32x4.gt(f32x4.add(size, times(lead, partners, lengths + ROW)), limit));
  const likely = i32x4.bitmask(f32x4.gt(size, f32x4.mul(limit, times(lead, partners, lengths))));
  return open | ((open & ~likely) << 4);
}

/** Fills in the lengths of a block's signals. Those before a stop are relative to the whole. */
export function measure(
  block: i32,
  count: i32,
  stride: i32,
  facts: i32,
  stops: i32,
  stopCount: i32,
  firstTrusted: i32,
): void {
  for (let signal = 0; signal < count; signal++) {
    const lengths = facts + LENGTHS + (signal << 2);
    let sums = i32x4.splat(0);
    let before = 0;
    for (let stop = 0, at = 0; stop < stopCount; stop++) {
      for (; at < load<i32>(stops + (stop << 2)); at += 16) {
        const values = v128.load(block + signal * stride + at);
        sums = i32x4.add(sums, i32x4.dot_i16x8_s(values, values));
      }
      before = i32x4.extract_lane(totals(sums, sums, sums, sums), 0);
      store<i32>(lengths + stop * 2 * ROW, before);
    }
    for (let stop = 0; stop < stopCount; stop++) {
      const squares = load<i32>(lengths + stop * 2 * ROW);
      store<f32>(lengths + stop * 2 * ROW, stop < firstTrusted ? 1 : sqrt(<f32>squares / <f32>before));
      store<f32>(lengths + stop * 2 * ROW, sqrt(<f32>(before - squares)), ROW);
    }
  }
}

/**
 * Writes a byte for each lead and four partners, with a bit for each pair that may pass. `stops` are the byte
 * offsets in a row at which pairs are judged; the last is its end. `slack` covers rounding.
 */
export function screen(
  leads: i32,
  leadFacts: i32,
  leadCount: i32,
  partners: i32,
  partnerFacts: i32,
  partnerCount: i32,
  stride: i32,
  stops: i32,
  stopCount: i32,
  slack: f32,
  open: i32,
): void {
  for (let b = 0; b < partnerCount; b += 4) {
    const y0 = partners + b * stride;
    const y1 = y0 + stride;
    const y2 = y1 + stride;
    const y3 = y2 + stride;
    for (let a = 0; a < (leads == partners ? min(leadCount, b + 4) : leadCount); a += 2) {
      const x0 = leads + a * stride;
      const x1 = x0 + stride;
      const zero = i32x4.splat(0);
      // biome-ignore format: the accumulators are laid out as the tile is
      let s00 = zero, s01 = zero, s02 = zero, s03 = zero,
          s10 = zero, s11 = zero, s12 = zero, s13 = zero;
      let first = 0;
      let second = 0;
      for (let stop = 0, at = 0; stop < stopCount; stop++) {
        const end = load<i32>(stops + (stop << 2));
        do {
          const upper = v128.load(x0 + at);
          const lower = v128.load(x1 + at);
          let y = v128.load(y0 + at);
          s00 = i32x4.add(s00, i32x4.dot_i16x8_s(upper, y));
          s10 = i32x4.add(s10, i32x4.dot_i16x8_s(lower, y));
          y = v128.load(y1 + at);
          s01 = i32x4.add(s01, i32x4.dot_i16x8_s(upper, y));
          s11 = i32x4.add(s11, i32x4.dot_i16x8_s(lower, y));
          y = v128.load(y2 + at);
          s02 = i32x4.add(s02, i32x4.dot_i16x8_s(upper, y));
          s12 = i32x4.add(s12, i32x4.dot_i16x8_s(lower, y));
          y = v128.load(y3 + at);
          s03 = i32x4.add(s03, i32x4.dot_i16x8_s(upper, y));
          s13 = i32x4.add(s13, i32x4.dot_i16x8_s(lower, y));
          at += 16;
        } while (at < end);
        const own = leadFacts + (a << 2);
        const others = partnerFacts + (b << 2);
        first = inline.always(judge(inline.always(totals(s00, s01, s02, s03)), own, others, stop, slack));
        second = inline.always(judge(inline.always(totals(s10, s11, s12, s13)), own + 4, others, stop, slack));
        if ((first | second) < 16) break;
      }
      store<u8>(open + a * (WIDTH / 4) + (b >> 2), first & 15);
      store<u8>(open + a * (WIDTH / 4) + (b >> 2), second & 15, WIDTH / 4);
    }
  }
}
