import { allocate, BUCKET_COUNT, BUCKET_ROOM, BUCKET_WIDTH, BUCKETS, panels } from './layout';

// A group's sketch holds the sum and the count of each signal in buckets of time. Only buckets with rows are kept,
// and their width is the smallest power of two at which there are at most MOST_BUCKETS. That is a property of the
// rows alone, so neither their order nor their division among tasks changes the sketch.
// A bucket is its index on the time axis (f64), the sums (f64) and the counts (i32). Buckets are in time order.

const MOST_BUCKETS: i32 = 128;
const FIRST_ROOM: i32 = 8;
export const FINEST_WIDTH: f64 = 1.0 / 1073741824;

export function bucketBytes(): i32 {
  return 8 + panels * 48;
}

/** The bucket with this index, made if there is none. */
export function bucketAt(state: i32, index: f64): i32 {
  const size = bucketBytes();
  const count = load<i32>(state, BUCKET_COUNT);
  let buckets = load<i32>(state, BUCKETS);
  let low = 0;
  let high = count;
  if (count > 0 && load<f64>(buckets + (count - 1) * size) <= index) low = count - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (load<f64>(buckets + middle * size) < index) low = middle + 1;
    else high = middle;
  }
  if (low < count && load<f64>(buckets + low * size) == index) return buckets + low * size;
  if (count == load<i32>(state, BUCKET_ROOM)) {
    const room = count == 0 ? FIRST_ROOM : count == FIRST_ROOM ? 4 * FIRST_ROOM : MOST_BUCKETS + 1;
    const moved = allocate(room * size);
    memory.copy(moved, buckets, count * size);
    buckets = moved;
    store<i32>(state, moved, BUCKETS);
    store<i32>(state, room, BUCKET_ROOM);
  }
  const bucket = buckets + low * size;
  if (low < count) memory.copy(bucket + size, bucket, (count - low) * size);
  for (let at = 8; at < size; at += 16) v128.store(bucket + at, i32x4.splat(0));
  store<f64>(bucket, index);
  store<i32>(state, count + 1, BUCKET_COUNT);
  return bucket;
}

function addBucket(bucket: i32, other: i32): void {
  for (let at = 8; at < bucketBytes(); at += 48) {
    v128.store(bucket + at, f64x2.add(v128.load(bucket + at), v128.load(other + at)));
    v128.store(bucket + at, f64x2.add(v128.load(bucket + at, 16), v128.load(other + at, 16)), 16);
    v128.store(bucket + at, i32x4.add(v128.load(bucket + at, 32), v128.load(other + at, 32)), 32);
  }
}

/** `factor` is a power of two. */
function widen(state: i32, factor: f64): void {
  const size = bucketBytes();
  const buckets = load<i32>(state, BUCKETS);
  const end = buckets + load<i32>(state, BUCKET_COUNT) * size;
  let kept = buckets;
  for (let bucket = buckets; bucket < end; bucket += size) {
    const index = floor(load<f64>(bucket) / factor);
    if (kept > buckets && load<f64>(kept - size) == index) {
      addBucket(kept - size, bucket);
    } else {
      for (let at = 8; kept < bucket && at < size; at += 16) v128.store(kept + at, v128.load(bucket + at));
      store<f64>(kept, index);
      kept += size;
    }
  }
  store<i32>(state, (kept - buckets) / size, BUCKET_COUNT);
  store<f64>(state, load<f64>(state, BUCKET_WIDTH) * factor, BUCKET_WIDTH);
}

export function keepWithinBounds(state: i32): void {
  const size = bucketBytes();
  while (load<i32>(state, BUCKET_COUNT) > MOST_BUCKETS) {
    const buckets = load<i32>(state, BUCKETS);
    let nearest = Infinity;
    for (let bucket = buckets; nearest > 1 && bucket < buckets + MOST_BUCKETS * size; bucket += size) {
      nearest = min(nearest, load<f64>(bucket + size) - load<f64>(bucket));
    }
    // No two buckets can join before the factor exceeds their distance.
    let factor: f64 = 2;
    while (factor <= nearest) factor *= 2;
    widen(state, factor);
  }
}

/** Adds the sketch of another state, whose buckets are at `buckets`. */
export function mergeSketch(state: i32, other: i32, buckets: i32): void {
  const width = load<f64>(other, BUCKET_WIDTH);
  if (width > load<f64>(state, BUCKET_WIDTH)) widen(state, width / load<f64>(state, BUCKET_WIDTH));
  const end = buckets + load<i32>(other, BUCKET_COUNT) * bucketBytes();
  for (let bucket = buckets; bucket < end; bucket += bucketBytes()) {
    addBucket(bucketAt(state, floor(load<f64>(bucket) * (width / load<f64>(state, BUCKET_WIDTH)))), bucket);
    keepWithinBounds(state);
  }
}
