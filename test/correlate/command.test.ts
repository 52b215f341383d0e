import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCommand } from '../support/command';
import { scratchFolder, writeFile } from '../support/files';

const file = writeFile('log.csv', 'device,"a, raw",b,c\nP1,1,8,1\nP1,2,6,-1\nP1,3,4,-1\nP1,4,2,1\n');

describe('tsmr correlate', () => {
  it('prints findings as JSON and notes apart from them, and writes a report', () => {
    const report = join(scratchFolder(), 'report.html');
    const { status, stdout, stderr } = runCommand(['correlate', file, '--json', '--html', report]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject([{ group: 'P1', a: 'a, raw', b: 'b', r: -1, n: 4 }]);
    expect(stderr).toContain("'device' was taken for a device");
    expect(readFileSync(report, 'utf8')).toContain('a, raw');
  });

  it('says so when nothing is found', () => {
    const { status, stdout } = runCommand(['correlate', file, '--pool', '--columns', '"a, raw"', '--columns', 'c']);
    expect([status, stdout]).toEqual([0, expect.stringContaining('No pair is above the threshold')]);
  });

  it('fails with the nearest name for an unknown column', () => {
    const { status, stdout, stderr } = runCommand(['correlate', file, '--by', 'devise']);
    expect([status === 0, stdout]).toEqual([false, '']);
    expect(stderr).toContain("Did you mean 'device'");
  });
});
