// Preloaded through NODE_OPTIONS, which the host inherits. There, the look that backs each folder's watch every 15 seconds never comes.
const BACKSTOP_MS = 15_000
const NEVER_MS = 2 ** 31 - 1

const { setTimeout } = globalThis
if (process.argv[1]?.endsWith('host.cjs'))
  globalThis.setTimeout = (run, delayMs, ...args) =>
    setTimeout(run, delayMs === BACKSTOP_MS ? NEVER_MS : delayMs, ...args)
