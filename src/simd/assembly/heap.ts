/** The first cache line that a caller may use. */
export function heapStart(): usize {
  return (__heap_base + 63) & ~63;
}
