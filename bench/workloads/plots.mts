import { rmSync } from 'node:fs';
import { Frame, generateLogs, plot } from 'tsmr';
import type { Case, Run, Workload } from '../harness/workload.mts';

const POINTS = 1e7;

function drawing(kind: 'line' | 'scatter' | 'histogram'): Case<null> {
  const draw = (): Run => {
    const x = new Float64Array(POINTS).map((_, row) => row);
    const frame = Frame.from({ y: x.map((row) => Math.sin(row / 1e5) + Math.sin(row * row)), x });
    return () => {
      const figure = kind === 'histogram' ? plot.histogram(frame) : plot[kind](frame, { x: 'x', y: 'y' });
      return [figure.toSvg().length, figure.toPlotly().data[0].y.length];
    };
  };
  return { name: `\`plot.${kind}\`, 10 M points`, runs: 3, prepare: () => null, tsmr: { tsmr: draw }, peers: {} };
}

function generating(scenario: 'hidden-sinus' | 'eedigi' | 'fleet'): Case<null> {
  const generate = (): Run => async () => {
    const { output, files } = await generateLogs({ scenario, devices: 24, rows: 40_000 });
    rmSync(output, { recursive: true });
    return files.length;
  };
  const name = `\`generateLogs\`, ${scenario}, 960,000 rows`;
  return { name, runs: 3, prepare: () => null, tsmr: { tsmr: generate }, peers: {} };
}

export const workload: Workload = {
  about: 'Thinning and drawing a long series, and generating logs. These have no peer.',
  cases: () => [
    ...(['line', 'scatter', 'histogram'] as const).map(drawing),
    ...(['hidden-sinus', 'eedigi', 'fleet'] as const).map(generating),
  ],
};
