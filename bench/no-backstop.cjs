// The built app, except that the look which backs each folder's watch every 15 seconds never comes.
const BACKSTOP_MS = 15_000
const NEVER_MS = 2 ** 31 - 1

const { setTimeout } = globalThis
globalThis.setTimeout = (run, delayMs, ...args) =>
  setTimeout(run, delayMs === BACKSTOP_MS ? NEVER_MS : delayMs, ...args)
require('../out/main/index.cjs')
