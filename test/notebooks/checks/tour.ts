import { expect } from 'vitest';

export default ({ outputOf }) => {
  expect(outputOf('all.head()')).toMatch(/^2024-03-01 00:00:\d\d +pump001/m);
  expect(outputOf('const found')).toMatch(/speed +flow +0\.97\d+ +0 .*true/);
  expect(outputOf('row.lag > 0')).toMatch(/load leads temperature by \d+ min .* significant/);
  expect(outputOf('!row.significant')).toMatch(/(pressure|tank) and (tank|battery) .*may be chance/);
  // Counted from the generated files with awk: 266 readings above 62.
  expect(outputOf('const hot')).toMatch(/pump003 +22\.1667/);
};
