// Fetches the Electron runtime if it is missing. With --optional a failure is only told: the first start tries again.
try {
  await (await import('./lib/electron-runtime.js')).ensureElectron()
} catch (error) {
  console.error(`\n${error.message}\n`)
  process.exitCode = process.argv.includes('--optional') ? 0 : 1
}
