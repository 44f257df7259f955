import { join } from 'node:path'
import { runnerImport } from 'vite'
import { ROOT } from '../test/support/sandbox.js'

/** A module of `src`, loaded afresh with all that it imports. */
export const loadSource = async (path) => (await runnerImport(join(ROOT, 'src', path), { logLevel: 'silent' })).module
