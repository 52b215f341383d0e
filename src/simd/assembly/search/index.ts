export { heapStart } from '../heap';
export { encode } from './encode';
export { place, screen } from './screen';
