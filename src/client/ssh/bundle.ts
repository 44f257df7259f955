// What another machine needs of us: the built scripts, and the PTY for its platform.
import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'

const WINDOW_SCRIPT = 'out/main/index.cjs'
const SCRIPT_MODE = 0o644

interface BuiltFile {
  /** Below the app's folder, with forward slashes. */
  path: string
  bytes: Buffer
}

/** An entry of a file in `out/remote`, as `scripts/lib/remote-pty.js` writes it. */
interface PackagedFile {
  path: string
  mode: number
  base64: string
}

export interface Bundle {
  hash: string
  /** For a platform such as `linux-x64`, in the form that `far-installer.ts` reads. */
  pack(platform: string): Promise<Buffer>
}

async function filesBelow(appFolder: string, folder: string): Promise<BuiltFile[]> {
  const entries = await readdir(join(appFolder, folder), { withFileTypes: true })
  const read = entries.map(async (entry) => {
    const path = `${folder}/${entry.name}`
    if (path === WINDOW_SCRIPT) return []
    return entry.isDirectory() ? filesBelow(appFolder, path) : [{ path, bytes: await readFile(join(appFolder, path)) }]
  })
  return (await Promise.all(read)).flat().sort((one, other) => (one.path < other.path ? -1 : 1))
}

function ptyFiles(packages: BuiltFile[], platform: string) {
  const named = (name: string) => packages.find(({ path }) => path === `out/remote/${name}.json`)
  const [library, prebuilt] = [named('node-pty'), named(`node-pty-${platform}`)]
  if (!library || !prebuilt) return []
  return [library, prebuilt]
    .flatMap(({ bytes }) => JSON.parse(bytes.toString()) as PackagedFile[])
    .map(({ path, mode, base64 }) => ({ path, mode, bytes: Buffer.from(base64, 'base64') }))
}

/** Reads each file once, so that a build in the meantime cannot put other contents under this hash. */
export async function readBundle(appFolder: string): Promise<Bundle> {
  const [scripts, packages] = await Promise.all([
    filesBelow(appFolder, 'out/main'),
    filesBelow(appFolder, 'out/remote'),
  ])
  // The hash covers every platform's PTY, so that it can be sent before the platform is known, which saves a round trip.
  const hash = createHash('sha256')
  for (const { path, bytes } of [...scripts, ...packages]) hash.update(`${path}\0${bytes.length}\0`).update(bytes)

  return {
    hash: hash.digest('hex').slice(0, 16),
    async pack(platform) {
      const files = [...scripts.map((file) => ({ ...file, mode: SCRIPT_MODE })), ...ptyFiles(packages, platform)]
      const index = JSON.stringify(files.map(({ path, mode, bytes }) => ({ path, mode, size: bytes.length })))
      const zipped = await promisify(gzip)(
        Buffer.concat([Buffer.from(`${index}\n`), ...files.map(({ bytes }) => bytes)]),
      )
      const length = Buffer.alloc(4)
      length.writeUInt32BE(zipped.length)
      return Buffer.concat([length, zipped])
    },
  }
}
