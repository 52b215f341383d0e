/** The bins of a real signal from 0 to half the transform size, unnormalised, with NumPy's sign convention. */
export interface Spectrum {
  readonly re: Float64Array;
  readonly im: Float64Array;
}

interface Library {
  fft(input: Float64Array, output: [Float64Array, Float64Array]): unknown;
  ifft(re: Float64Array, im: Float64Array, output: Float64Array): Float64Array;
}

let loaded: Library | undefined;

function library(): Library {
  loaded ??= require('fourier-transform') as Library;
  return loaded;
}

/** The smallest transform size that holds `length` samples. */
export function fftSize(length: number): number {
  return length <= 2 ? 2 : 2 ** (32 - Math.clz32(length - 1));
}

export function emptySpectrum(size: number): Spectrum {
  return { re: new Float64Array(size / 2 + 1), im: new Float64Array(size / 2 + 1) };
}

/** The transform of `x`, which has no gaps, padded with zeros to `size`. */
export function spectrum(
  x: Float64Array,
  size: number = fftSize(x.length),
  into: Spectrum = emptySpectrum(size),
): Spectrum {
  let padded = x;
  if (x.length < size) {
    padded = new Float64Array(size);
    padded.set(x);
  }
  library().fft(padded, [into.re, into.im]);
  return into;
}

/** The squared magnitude of each bin of `spectrum`. */
export function powerSpectrum(x: Float64Array, size: number = fftSize(x.length)): Float64Array {
  const { re, im } = spectrum(x, size);
  for (let bin = 0; bin < re.length; bin++) re[bin] = re[bin] * re[bin] + im[bin] * im[bin];
  return re;
}

/** The signal that has this spectrum. */
export function inverse(
  { re, im }: Spectrum,
  into: Float64Array = new Float64Array(2 * (re.length - 1)),
): Float64Array {
  return library().ifft(re, im, into);
}
