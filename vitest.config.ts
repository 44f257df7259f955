import { availableParallelism } from 'node:os'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'vitest/config'

// Limits for a condition that never comes. They are generous, because a busy machine starts a CLI slowly.
const patient = { testTimeout: 145_000, hookTimeout: 60_000, expect: { poll: { timeout: 20_000, interval: 25 } } }

export default defineConfig({
  test: {
    // Most tests wait for a CLI, so vitest's default of one core fewer would leave half of a small machine idle.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      { test: { name: 'core', include: ['test/core/**/*.test.ts'], testTimeout: 60_000, isolate: false } },
      { test: { name: 'host', include: ['test/{host,cli}/**/*.test.ts'], ...patient } },
      // Like those of `host`, but each file takes long: it starts many agents, or a second machine.
      { test: { name: 'long', include: ['test/long/**/*.test.ts'], ...patient } },
      {
        plugins: [react()],
        test: {
          name: 'renderer',
          include: ['test/renderer/**/*.test.{ts,tsx}'],
          environment: 'jsdom',
          setupFiles: ['test/support/bridge.js'],
          ...patient,
        },
      },
      // Windows on one display compete for the focus.
      { test: { name: 'window', include: ['test/window/**/*.test.ts'], fileParallelism: false, ...patient } },
      // These install or package the whole app first.
      {
        test: {
          name: 'install',
          include: ['test/install/**/*.test.ts'],
          fileParallelism: false,
          ...patient,
          testTimeout: 900_000,
        },
      },
    ],
  },
})
