import { instantiate, type KernelMemory, reserve } from '../simd/loader';

const MOST_KEPT_BYTES = 2 ** 25;
const kept = new Map<string, unknown>();

/**
 * Kernels with at least `bytes` of memory from `heapStart()` on, which the next call may hand out again. An instance
 * never gives memory back, so a large one is left to the garbage collector.
 */
export function kernelsWith<Kernels extends { heapStart(): number }>(
  name: string,
  bytes: number,
): Kernels & { memory: KernelMemory } {
  const isSmall = bytes <= MOST_KEPT_BYTES;
  if (isSmall && !kept.has(name)) kept.set(name, instantiate(name));
  const kernels = (isSmall ? kept.get(name) : instantiate(name)) as Kernels & { memory: KernelMemory };
  reserve(kernels.memory, kernels.heapStart() + bytes);
  return kernels;
}
