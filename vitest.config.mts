import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// Tests run the built package, because worker threads load it from there too.
export default defineConfig({
  resolve: { alias: { tsmr: fileURLToPath(new URL('dist/src/index.js', import.meta.url)) } },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/browser/**', 'test/cluster/**', 'test/install/**'],
    setupFiles: ['test/support/private-home.ts'],
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
