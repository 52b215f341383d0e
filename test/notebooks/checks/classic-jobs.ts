import { expect } from 'vitest';
import cases from '../../fixtures/rmr2-cases.json';

const numbersIn = (output) =>
  output
    .replace(/^✓.*/, '')
    .match(/-?\d+(\.\d+)?/g)
    .map(Number);
const near = (values, digits = 10) => values.flat().map((value) => expect.closeTo(value, digits));
const rmr2 = (name) => cases.find((each) => each.name === name).expected;

// User, item and score by Mahout's formula, computed as matrix products in NumPy.
const RECOMMENDED = [
  [1, 105, 3.875],
  [1, 104, 3.72222],
  [1, 106, 3.6],
  [2, 106, 2.92857],
  [2, 105, 2.58333],
  [2, 107, 2],
  [3, 106, 3.5],
  [3, 102, 3.33333],
  [3, 103, 3.3125],
  [4, 107, 4.75],
  [4, 105, 4.33333],
  [4, 102, 4.11111],
  [5, 107, 3.83333],
];

export default ({ outputOf }) => {
  expect(outputOf('const greetings')).toMatch(/Goodbye +30\nLife\? +30\nWorld! +26\nhello +26/);
  expect(outputOf('const sshLog')).toMatch(/192\.0\.2\.7 +2\n198\.51\.100\.23 +1/);
  expect(numbersIn(outputOf('let centres'))).toEqual(near(rmr2('kmeans').values));
  expect(numbersIn(outputOf('let weights'))).toEqual(near(rmr2('logistic-regression').weights));
  expect(numbersIn(outputOf('const beta'))).toEqual(near(rmr2('linear-least-squares').beta));
  expect(numbersIn(outputOf('const recommended'))).toEqual(near(RECOMMENDED, 5));
};
