import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { writeRemotePty } from './scripts/lib/remote-pty.js'

// The libraries and fonts are bundled, so their licences must travel with the build.
const license = { fileName: 'licenses.md' }

export default defineConfig({
  main: {
    plugins: [{ name: 'remote-pty', writeBundle: writeRemotePty }],
    // The package's `module` field names a file that it does not have.
    resolve: { alias: { '@xterm/headless': '@xterm/headless/lib-headless/xterm-headless.mjs' } },
    build: {
      // The command also runs on plain Node.
      target: 'node20',
      license,
      rollupOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/cli/index.ts', askpass: 'src/client/ssh/askpass-program.ts' },
        // Node starts CommonJS faster than a module. Functions and classes keep their names, for the stack traces in the error log.
        output: { format: 'cjs', minify: { mangle: { keepNames: true }, compress: true } },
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
