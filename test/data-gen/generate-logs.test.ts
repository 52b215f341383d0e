import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dfs, generateLogs } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { jobEvents } from '#dist/src/job/events';
import { scratchFolder, writeFiles } from '../support/files';

const digest = (bytes) => createHash('sha1').update(bytes).digest('hex');
const digests = ({ files }) => files.map((path) => [basename(path), digest(readFileSync(path))]);

describe.each(['hidden-sinus', 'eedigi', 'fleet'])('%s', (scenario) => {
  // Large enough to go to the workers.
  const options = { scenario, devices: 26, rows: 2500 };

  test('gives the same bytes for any worker count, and others for another seed', async () => {
    const one = await generateLogs({ ...options, workers: 1 });
    const three = await generateLogs({ ...options, workers: 3 });
    expect([digests(three), three.truth]).toEqual([digests(one), one.truth]);
    expect(digests(await generateLogs({ ...options, seed: 2 }))[0]).not.toEqual(digests(one)[0]);
  });

  test('works at the smallest size', async () => {
    const { files } = await generateLogs({ scenario, devices: 1, rows: 1 });
    expect(files.map((path) => readFileSync(path, 'utf8'))).toEqual([expect.stringMatching(/^[^\n]+\n[^\nN]+\n$/)]);
  });
});

describe('the output', () => {
  test('holds the returned files and nothing else, however many there are', async () => {
    const parent = scratchFolder();
    const { output, files } = await generateLogs({ output: join(parent, 'new', 'logs'), devices: 300, rows: 2 });
    expect(files).toHaveLength(300);
    expect(readdirSync(output).map((name) => join(output, name))).toEqual(files);
  });

  test('has the same bytes on the simulated HDFS', async () => {
    const stored = await generateLogs({ output: 'hdfs:///logs', devices: 2, rows: 50 });
    const local = await generateLogs({ devices: 2, rows: 50 });
    expect(stored.files).toEqual(['hdfs:///logs/dev001.csv', 'hdfs:///logs/dev002.csv']);
    expect(String(await dfs.cat(stored.files[1]))).toBe(readFileSync(local.files[1], 'utf8'));
  });

  test('is refused if it exists, and replaced whole with overwrite', async () => {
    const output = writeFiles({ 'mine.txt': 'kept' });
    await expect(generateLogs({ output })).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    expect(readdirSync(output)).toEqual(['mine.txt']);
    await generateLogs({ output, overwrite: true, devices: 1, rows: 5 });
    expect(readdirSync(output)).toEqual(['dev001.csv']);
  });

  test('stays as it was when the job is cancelled', async () => {
    const parent = writeFiles({ 'logs/mine.txt': 'kept' });
    const controller = new AbortController();
    jobEvents.once('progress', () => setTimeout(() => controller.abort(), 200));
    const job = generateLogs({ output: join(parent, 'logs'), overwrite: true, rows: 5e6, signal: controller.signal });
    await expect(job).rejects.toMatchObject({ code: 'CANCELLED' });
    expect(readdirSync(parent, { recursive: true })).toEqual(['logs', join('logs', 'mine.txt')]);
  });
});

test.each([
  [{ scenario: 'sinus' }, /`scenario` must be one of 'hidden-sinus'/],
  [{ device: 3 }, /Did you mean 'devices'/],
  [{ rows: 0 }, /`rows` must be a whole number from 1/],
  [{ devices: 1e9 }, /`devices` must be/],
  [{ seed: 0.5 }, /`seed` must be/],
  [{ scenario: 'fleet', signals: 3 }, /`signals` must be a whole number from 4/],
  [{ scenario: 'eedigi', signals: 3 }, /columns of 'eedigi' are fixed/],
])('refuses %j', async (options, message) => {
  await expect(generateLogs(options)).rejects.toThrow(message);
});
