import { defineConfig } from 'vitest/config';

const projects = '{apps,libs,tools}/**';
const ignored = ['**/node_modules/**', '**/dist/**'];

// Suites that start servers run one at a time. Their deadlines only end a hang: no test measures speed.
const withServers = { fileParallelism: false, hookTimeout: 180_000, exclude: ignored };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: [`${projects}/*.test.ts`],
          exclude: [...ignored, '**/*.{e2e,full}.test.ts'],
          testTimeout: 60_000,
          isolate: false,
          sequence: { groupOrder: 0 },
        },
      },
      {
        test: {
          ...withServers,
          name: 'e2e',
          include: [`${projects}/*.e2e.test.ts`],
          testTimeout: 180_000,
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: {
          ...withServers,
          name: 'full',
          include: [`${projects}/*.full.test.ts`],
          testTimeout: 900_000,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
