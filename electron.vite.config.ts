import { execFileSync } from 'node:child_process'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { build, type Plugin } from 'vite'
import { writeRemotePty } from './scripts/lib/remote-pty.js'

// The libraries and fonts are bundled, so their licences must travel with the build.
const license = { fileName: 'licenses.md' }
// The package's `module` field names a file that it does not have.
const resolve = { alias: { '@xterm/headless': '@xterm/headless/lib-headless/xterm-headless.mjs' } }
// The command also runs on plain Node.
const target = 'node20'
// Node starts CommonJS faster than a module. Functions and classes keep their names, for the stack traces in the error log.
const output = { format: 'cjs', minify: { mangle: { keepNames: true }, compress: true } } as const

/** Commander needs `child_process` only for subcommands that are other programs. We have none, and it is slow to load. */
const leanCommander: Plugin = {
  name: 'lean-commander',
  transform: (code, id) =>
    id.endsWith('commander/lib/command.js') ? code.replace("require('node:child_process')", 'undefined') : undefined,
}

/** The host is one file. It runs on through an upgrade, which takes away any part that it had not loaded yet. */
async function buildHost(): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    resolve,
    ssr: { noExternal: true, external: ['@lydell/node-pty'] },
    build: {
      target,
      ssr: 'src/host/server/main.ts',
      outDir: 'out/main',
      emptyOutDir: false,
      license: { fileName: 'host-licenses.md' },
      rollupOptions: { output: { ...output, entryFileNames: 'host.cjs', codeSplitting: false } },
    },
  })
}

export default defineConfig({
  main: {
    plugins: [
      leanCommander,
      { name: 'remote-pty', writeBundle: writeRemotePty },
      { name: 'host', writeBundle: buildHost },
      { name: 'bytecode', writeBundle: () => void execFileSync(process.execPath, ['scripts/precompile.js']) },
    ],
    resolve,
    build: {
      target,
      license,
      rollupOptions: {
        input: {
          index: 'src/main/index.ts',
          cli: 'src/cli/loader.ts',
          command: 'src/cli/index.ts',
          relay: 'src/client/relay.ts',
          askpass: 'src/client/ssh/askpass-program.ts',
        },
        // The command's loader has `require` alone.
        output: { ...output, dynamicImportInCjs: false },
      },
    },
  },
  // A sandboxed preload script cannot be a module.
  preload: { build: { rollupOptions: { output: { format: 'cjs' } } } },
  // The content security policy allows no `data:` fonts.
  renderer: {
    plugins: [react()],
    build: { license, minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 2_000 },
  },
})
