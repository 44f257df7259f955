const UNUSED_DAYS = 30

/**
 * Unpacks a bundle on the far machine, as `node -e INSTALLER FOLDER MARKER`. Its input is a 32-bit length, and that
 * many gzipped bytes: a line of JSON that lists the files, then their contents. It writes nothing until all has come,
 * and a bundle both appears and goes by one rename, so no client ever finds a part of one.
 */
export const INSTALLER = String.raw`
const fs = require('fs'), { dirname, join } = require('path'), { gunzipSync } = require('zlib')
const [target, marker] = process.argv.slice(1)
const bundles = dirname(target)
const remove = (folder) => fs.rmSync(folder, { recursive: true, force: true })
const makeScratch = () => fs.mkdtempSync(join(bundles, 'partial-'))

function discard(folder) {
  const scratch = makeScratch()
  try { fs.renameSync(folder, scratch) } finally { remove(scratch) }
}

function discardUnused() {
  for (const name of fs.readdirSync(bundles)) {
    if (!/^([0-9a-f]{16}-\w+-\w+|partial-\w{6})$/.test(name)) continue
    const folder = join(bundles, name)
    // Another client may be removing the same folder.
    try { if (Date.now() - fs.statSync(folder).mtimeMs > ${UNUSED_DAYS} * 864e5) discard(folder) } catch {}
  }
}

function unpack(bytes, folder) {
  let offset = bytes.indexOf('\n') + 1
  for (const { path, mode, size } of JSON.parse(bytes.subarray(0, offset))) {
    const file = join(folder, path)
    fs.mkdirSync(dirname(file), { recursive: true })
    fs.writeFileSync(file, bytes.subarray(offset, (offset += size)), { mode, flush: true })
  }
}

function publish(scratch) {
  try {
    fs.renameSync(scratch, target)
  } catch (error) {
    // Either another client was quicker, or someone has deleted a part of the bundle.
    if (fs.existsSync(join(target, 'out/main/relay.cjs'))) return
    if (!fs.existsSync(target)) throw error
    discard(target)
    fs.renameSync(scratch, target)
  }
}

async function receive() {
  let bytes = Buffer.alloc(0)
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk])
    if (bytes.length >= 4 && bytes.length >= 4 + bytes.readUInt32BE()) break
  }
  return gunzipSync(bytes.subarray(4))
}

receive().then((bytes) => {
  process.umask(0o077)
  fs.mkdirSync(bundles, { recursive: true })
  discardUnused()
  const scratch = makeScratch()
  try { unpack(bytes, scratch); publish(scratch) } finally { remove(scratch) }
}).catch((error) => {
  // Node 20 has no name for a used-up quota.
  const code = -error.errno === require('os').constants.errno.EDQUOT ? 'EDQUOT' : error.code
  console.log('\n' + marker, 'not-installed', code, error.message)
  process.exitCode = 1
})
`
