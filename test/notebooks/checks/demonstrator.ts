import { expect } from 'vitest';

export default ({ outputOf }) => {
  // R's cor(y, v) on the generated files gives 0.753483 and 0.578231.
  expect(outputOf('const correlations')).toMatch(/id001 +0\.753483 .*\nid002 +0\.578231/);
  expect(outputOf('const limit').match(/id0\d+/g)).toEqual(['id001']);
  expect(outputOf('const sideBySide')).toContain('Plot: The sinus');
  expect(outputOf('const found')).toMatch(/id001 +y +v +0\.753483 .*true/);
  expect(outputOf('plot.finding(cycles')).toContain('id003: v repeats every 20 h');
};
