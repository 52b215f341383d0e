export { encode } from './encode';
export { place, screen } from './screen';

export function heapStart(): i32 {
  return (<i32>__heap_base + 63) & ~63;
}
