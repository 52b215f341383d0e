import { DAY_MS, SECOND_MS } from '../../src/common/units';
import { drift, randomStream, wander } from '../random';
import type { Settings } from '../scenario';

export const STEP_SECONDS = 300;
export const STEPS_A_DAY = DAY_MS / (SECOND_MS * STEP_SECONDS);
const NAMED_SIGNALS = 'load temperature speed flow voltage ambient vibration pressure tank battery'.split(' ');

/** What is planted in one device of the fleet. Times are in steps. */
export interface Pump {
  readonly name: string;
  /** By which `temperature` follows `load`. */
  readonly lag: number;
  /** Pumps on the same supply share their `voltage`. */
  readonly supply: string;
  /** The period of a hum in `vibration`. */
  readonly hum: number | null;
  /** When `flow` stops following `speed`, and when `vibration` starts to climb. */
  readonly failure: { readonly at: number; readonly symptomAt: number } | null;
}

export interface Sensor {
  readonly decimals: number;
  readonly level: number;
  readonly spread: number;
  /** The deviation from `level` in units of `spread`. Called once for each step, in the order of the sensors. */
  read(step: number): number;
}

export function signalNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => NAMED_SIGNALS[index] ?? `aux${index + 1 - NAMED_SIGNALS.length}`);
}

/** The pump's sensors, in the order of `signalNames`. */
export function sensorsOf({ name, lag, supply, hum, failure }: Pump, { seed, rows, signals }: Settings): Sensor[] {
  const random = randomStream(seed, name);
  const { normal } = random;
  const [demand, command, blockage] = [0.85, 0.9, 0.9].map((memory) => wander(random, memory));
  const mains = wander(randomStream(seed, supply), 0.9);
  const weather = wander(random, 0.995);
  const phase = 2 * Math.PI * random.uniform();
  // A ring of the last `lag + 1` loads.
  const loads = Array.from({ length: lag + 1 }, demand);
  let speed = 0;

  const readLoad = (step: number): number => {
    loads[step % loads.length] = demand();
    return loads[step % loads.length] + 0.15 * normal();
  };
  const readSpeed = (): number => {
    speed = command();
    return speed + 0.1 * normal();
  };
  const readFlow = (step: number): number => (failure && step >= failure.at ? blockage() : speed) + 0.2 * normal();
  const readAmbient = (step: number): number =>
    -Math.cos(2 * Math.PI * (step / STEPS_A_DAY - 1 / 8)) + 0.2 * weather() + 0.15 * normal();
  const readVibration = (step: number): number => {
    const humming = hum === null ? 0 : 3 * Math.sin((2 * Math.PI * step) / hum + phase);
    const wear = failure && step > failure.symptomAt ? (step - failure.symptomAt) / (rows - failure.symptomAt) : 0;
    return normal() + humming + 14 * wear;
  };
  const drifting = (level: number, spread: number, decimals: number): Sensor => {
    const walk = drift(random, 1 / Math.sqrt(rows));
    return { level, spread, decimals, read: () => walk() + 0.05 * normal() };
  };

  const named: Sensor[] = [
    { level: 60, spread: 8, decimals: 1, read: readLoad },
    { level: 55, spread: 4, decimals: 2, read: (step) => loads[(step + 1) % loads.length] + 0.25 * normal() },
    { level: 1450, spread: 90, decimals: 0, read: readSpeed },
    { level: 120, spread: 8, decimals: 1, read: readFlow },
    { level: 400, spread: 3, decimals: 1, read: () => mains() + 0.25 * normal() },
    { level: 18, spread: 5, decimals: 2, read: readAmbient },
    { level: 2.5, spread: 0.15, decimals: 3, read: readVibration },
    drifting(6, 0.5, 3),
    drifting(60, 8, 2),
    drifting(3.6, 0.1, 3),
  ];
  return Array.from({ length: signals }, (_, index) => named[index] ?? drifting(50, 8, 2));
}
