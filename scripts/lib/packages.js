import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { npm, root } from './shell.js'

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'))

function matchesLockfile() {
  const { packages } = readJson('package-lock.json')
  return Object.entries(packages).every(([folder, locked]) => {
    if (folder === '' || locked.optional) return true
    if (!existsSync(join(root, folder, 'package.json'))) return false
    return readJson(folder, 'package.json').version === locked.version
  })
}

export function ensurePackages() {
  if (matchesLockfile()) return
  console.log('Installing packages…')
  // A global install from git gets here with its own settings still in the environment.
  npm(
    'ci',
    '--global=false',
    '--location=project',
    '--prefix=.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  )
}
