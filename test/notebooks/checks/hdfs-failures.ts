import { expect } from 'vitest';

export default ({ outputOf }) => {
  expect(outputOf('generateLogs')).toMatch(/hdfs:\/\/\/logs is healthy · 3 files · 18 blocks/);
  expect(outputOf('stopNode')).toMatch(/is healthy[\s\S]*2 +stopped/);
  expect(outputOf('^= 1')).toMatch(
    /is under-replicated .*\(1 under-replicated\)[\s\S]*TESTdataid001.csv +under-replicated +x#/,
  );
  expect(outputOf('const second')).toContain('The same answer');
  expect(outputOf('startNode')).toMatch(/is healthy[\s\S]*Every replica was read/);
};
