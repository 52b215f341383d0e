import { expect } from 'vitest';

export default ({ outputOf }) => {
  const verdict = outputOf('= truth');
  const [found, planted] = ['found', 'planted'].map((what) =>
    new RegExp(`^${what} +(\\w+) +speed, flow +(.+)$`, 'm').exec(verdict),
  );
  const device = planted[1];
  expect(found[1]).toBe(device);
  expect(Math.abs(Date.parse(found[2]) - Date.parse(planted[2]))).toBeLessThan(3_600_000);

  // What the prose between the cells says.
  expect(outputOf('const suspect')).toContain(`Vibration climbs in ${device}`);
  expect(
    outputOf('const pairs')
      .match(/^\w+ +\w+ +true +\d+/gm)
      .map((line) => line.split(/ +/)),
  ).toEqual([
    ['load', 'temperature', 'true', '16'],
    ['speed', 'flow', 'true', '15'],
  ]);
  expect(outputOf('const pairs')).toMatch(/ false /);
  expect(outputOf('const hums')).toMatch(/vibration repeats every/);
  expect(outputOf('const hums')).not.toContain(device);
  expect(outputOf('const changes').match(/^pump\d+/gm)).toEqual([device]);
};
