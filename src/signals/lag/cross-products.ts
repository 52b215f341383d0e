import { emptySpectrum, fftSize, inverse, type Spectrum, spectrum } from '../fft';

/** The spectra of a signal's blocks, bin by bin: the real and imaginary part of every block's bin 0, then of bin 1. */
export type Blocks = Float64Array;

/**
 * Sums of `x[t] * y[t + lag]` for every lag within `reach`, by overlap-save. Each signal is transformed once, in
 * blocks a few times the reach. A pair then costs one pass over two spectra and one small inverse transform.
 */
export class CrossProducts {
  private readonly size: number;
  private readonly stride: number;
  private readonly blockCount: number;
  private readonly samples: Float64Array;
  private readonly bins: Spectrum;

  constructor(
    private readonly length: number,
    private readonly reach: number,
  ) {
    this.size = fftSize(Math.min(Math.max(128, 8 * reach), length + 2 * reach));
    this.stride = this.size - 2 * reach;
    this.blockCount = Math.ceil(length / this.stride);
    this.samples = new Float64Array(this.size);
    this.bins = emptySpectrum(this.size);
  }

  /** Prepares the `x` of `sums`. */
  fixed(x: Float64Array): Blocks {
    return this.transform(x, 0);
  }

  /** Prepares the `y` of `sums`. */
  shifted(y: Float64Array): Blocks {
    return this.transform(y, this.reach);
  }

  /** The sum for a lag is at `lag + reach`. */
  sums(x: Blocks, y: Blocks): Float64Array {
    const { re, im } = this.bins;
    const width = 2 * this.blockCount;
    for (let bin = 0, i = 0; bin < re.length; bin++) {
      let real = 0;
      let imaginary = 0;
      for (const end = i + width; i < end; i += 2) {
        real += x[i] * y[i] + x[i + 1] * y[i + 1];
        imaginary += x[i] * y[i + 1] - x[i + 1] * y[i];
      }
      re[bin] = real;
      im[bin] = imaginary;
    }
    return inverse(this.bins, this.samples).slice(0, 2 * this.reach + 1);
  }

  private transform(x: Float64Array, margin: number): Blocks {
    const { samples, stride, blockCount } = this;
    const blocks = new Float64Array(2 * this.bins.re.length * blockCount);
    for (let block = 0; block < blockCount; block++) {
      const start = block * stride - margin;
      const end = Math.min(this.length, (block + 1) * stride + margin);
      samples.fill(0);
      samples.set(x.subarray(Math.max(0, start), end), Math.max(0, -start));
      const { re, im } = spectrum(samples, this.size, this.bins);
      for (let bin = 0, i = 2 * block; bin < re.length; bin++, i += 2 * blockCount) {
        blocks[i] = re[bin];
        blocks[i + 1] = im[bin];
      }
    }
    return blocks;
  }
}
