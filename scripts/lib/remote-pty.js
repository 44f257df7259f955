// Taskdeck copies itself to other machines, so the build carries the PTY for each platform that they may have.
import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fail, root, run } from './shell.js'

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64']
const CACHE = '.cache/pty'

function lockedPackages() {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  return ['node-pty', ...PLATFORMS.map((platform) => `node-pty-${platform}`)].map((name) => {
    const folder = `node_modules/@lydell/${name}`
    const { version, integrity } = packages[folder]
    const tarball = join(root, CACHE, `lydell-${name}-${version}.tgz`)
    return { name, folder, integrity, tarball, spec: `@lydell/${name}@${version}` }
  })
}

const isFetched = ({ tarball, integrity }) =>
  existsSync(tarball) && integrity === `sha512-${createHash('sha512').update(readFileSync(tarball)).digest('base64')}`

/** `npm ci` installs only this machine's prebuilt package, so the tarballs are fetched apart from it. */
export function ensurePtyTarballs() {
  const missing = lockedPackages().filter((locked) => !isFetched(locked))
  if (missing.length === 0) return
  mkdirSync(join(root, CACHE), { recursive: true })
  // Our own `npm pack --dry-run` gets here with that setting still in the environment.
  const flags = [`--pack-destination=${CACHE}`, '--dry-run=false', '--prefer-offline', '--loglevel=error']
  run('npm', ['pack', ...missing.map(({ spec }) => spec), ...flags], {
    stdio: ['ignore', 'ignore', 'inherit'],
    shell: process.platform === 'win32',
  })
  const wrong = missing.find((locked) => !isFetched(locked))
  if (wrong) fail(`The registry's ${wrong.spec} does not have the integrity that package-lock.json gives.`)
}

async function filesIn({ tarball, folder }) {
  // Set-up imports this file before any package is installed.
  const { list } = await import('tar')
  const files = []
  const onReadEntry = (entry) => {
    if (entry.type !== 'File') return
    const chunks = []
    const path = entry.path.replace(/^package/, folder)
    entry.on('data', (chunk) => chunks.push(chunk))
    entry.on('end', () => files.push({ path, mode: entry.mode, base64: Buffer.concat(chunks).toString('base64') }))
  }
  await list({ file: tarball, onReadEntry })
  return files
}

/**
 * Writes each package as one JSON file, for `src/client/ssh/bundle.ts`. Loose files would not arrive whole:
 * `npm pack` drops folders named node_modules, and neither an asar nor Windows keeps the mode of `spawn-helper`.
 */
export async function writeRemotePty() {
  const folder = join(root, 'out', 'remote')
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  for (const locked of lockedPackages())
    writeFileSync(join(folder, `${locked.name}.json`), JSON.stringify(await filesIn(locked)))
  copyFileSync(join(root, 'node_modules/@lydell/node-pty/LICENSE'), join(folder, 'node-pty-license.txt'))
}
