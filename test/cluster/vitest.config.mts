import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mts';

// The files share one small cluster, so they take turns.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/cluster/**/*.test.ts'],
    exclude: [],
    globalSetup: ['test/cluster/start-cluster.mts'],
    fileParallelism: false,
    testTimeout: 600_000,
  },
});
