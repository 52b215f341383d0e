// Rules pairs out by their first coefficients. By Cauchy-Schwarz, the rest can add no more to a dot product than
// the product of their lengths.
//
// A block holds the coefficients of its signals in panels of four, a vector of each in turn, so that a tile reads
// two straight runs of memory. Beside it lie rows of f32, with a number for each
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

/**
 * Puts the coefficients at `row` into a block as its signal number `signal`, and fills in their lengths, given that
 * their squares are at most `total` in all. A length before a stop is relative to the whole. It is 1 before the first
 * stop at which a pair that looks strong is believed.
 */
export function place(
  row: i32,
  signal: i32,
  block: i32,
  stride: i32,
  facts: i32,
  stops: i32,
  stopCount: i32,
  firstBelieved: i32,
  total: f64,
): void {
  const lengths = facts + LENGTHS + (signal << 2);
  const to = block + (signal & ~3) * stride + ((signal & 3) << 4);
  let sums = i32x4.splat(0);
  for (let stop = 0, at = 0; stop < stopCount; stop++) {
    for (const end = load<i32>(stops + (stop << 2)); at < end; at += 16) {
      const values = v128.load(row + at);
      v128.store(to + (at << 2), values);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(values, values));
    }
    const squares = <f64>i32x4.extract_lane(totals(sums, sums, sums, sums), 0);
    store<f32>(lengths + stop * 2 * ROW, stop < firstBelieved ? 1 : <f32>sqrt(squares / total));
    store<f32>(lengths + stop * 2 * ROW, <f32>sqrt(max(0, total - squares)), ROW);
  }
}

/**
 * Writes a byte for each lead and four partners, with a bit for each pair that may pass. `stops` are the byte
 * offsets in a row at which pairs are judged, and `slack` covers rounding. Gives the number of tiles that the last stop left unsettled.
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
): i32 {
  let unsettled = 0;
  for (let b = 0; b < partnerCount; b += 4) {
    for (let a = 0; a < (leads == partners ? min(leadCount, b + 4) : leadCount); a += 2) {
      let left = leads + (a & ~3) * stride + ((a & 3) << 4);
      const start = partners + b * stride;
      let right = start;
      const zero = i32x4.splat(0);
      // biome-ignore format: the accumulators are laid out as the tile is
      let s00 = zero, s01 = zero, s02 = zero, s03 = zero,
          s10 = zero, s11 = zero, s12 = zero, s13 = zero;
      let first = 0;
      let second = 0;
      for (let stop = 0; stop < stopCount; stop++) {
        const end = start + (load<i32>(stops + (stop << 2)) << 2);
        do {
          const upper = v128.load(left);
          const lower = v128.load(left, 16);
          let y = v128.load(right);
          s00 = i32x4.add(s00, i32x4.dot_i16x8_s(upper, y));
          s10 = i32x4.add(s10, i32x4.dot_i16x8_s(lower, y));
          y = v128.load(right, 16);
          s01 = i32x4.add(s01, i32x4.dot_i16x8_s(upper, y));
          s11 = i32x4.add(s11, i32x4.dot_i16x8_s(lower, y));
          y = v128.load(right, 32);
          s02 = i32x4.add(s02, i32x4.dot_i16x8_s(upper, y));
          s12 = i32x4.add(s12, i32x4.dot_i16x8_s(lower, y));
          y = v128.load(right, 48);
          s03 = i32x4.add(s03, i32x4.dot_i16x8_s(upper, y));
          s13 = i32x4.add(s13, i32x4.dot_i16x8_s(lower, y));
          left += 64;
          right += 64;
        } while (right < end);
        const own = leadFacts + (a << 2);
        const others = partnerFacts + (b << 2);
        first = inline.always(judge(inline.always(totals(s00, s01, s02, s03)), own, others, stop, slack));
        second = inline.always(judge(inline.always(totals(s10, s11, s12, s13)), own + 4, others, stop, slack));
        if ((first | second) < 16) break;
      }
      unsettled += <i32>((first | second) >= 16);
      store<u8>(open + a * (WIDTH / 4) + (b >> 2), first & 15);
      store<u8>(open + a * (WIDTH / 4) + (b >> 2), second & 15, WIDTH / 4);
    }
  }
  return unsettled;
}
