import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Vite would give the source graphql's ES build while libraries get the CommonJS one, and the two don't mix.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    expect: { requireAssertions: true, poll: { timeout: 10_000, interval: 25 } },
  },
});
