// Runs Electron's own installer, which would report any fault of the network as "fetch failed".
import { createRequire } from 'node:module'

/** A blocked network often hangs rather than refuses. */
const ANSWER_LIMIT_MS = 30_000

const causesOf = (error) => (error ? [error.message || error.code, ...causesOf(error.cause)] : [])

function fail(url, why) {
  console.error(`${new URL(url).host}: ${why}`)
  process.exit(1)
}

const { fetch } = globalThis
globalThis.fetch = (url, options) => {
  const timer = setTimeout(() => fail(url, `no answer within ${ANSWER_LIMIT_MS / 1000} s`), ANSWER_LIMIT_MS)
  return fetch(url, options)
    .catch((error) => fail(url, causesOf(error).at(-1)))
    .finally(() => clearTimeout(timer))
}

createRequire(import.meta.url)('electron/install.js')
