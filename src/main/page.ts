// Serves the built page from a scheme of our own: a `file:` page could read any file on the machine.
import { readFile } from 'node:fs/promises'
import { extname, isAbsolute, join, relative } from 'node:path'
import { protocol, type ProtocolResponse } from 'electron'

const SCHEME = 'taskdeck'
export const PAGE_URL = `${SCHEME}://app/index.html`

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js writes its own style elements.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  // Our own icon, and the images in a message that is being written.
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
}

/** Chromium's `net::ERR_FILE_NOT_FOUND`. */
const NOT_FOUND = { error: -6 }

/** Must run before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

async function responseTo(url: string, folder: string): Promise<ProtocolResponse> {
  const path = join(folder, new URL(url).pathname)
  const inner = relative(folder, path)
  if (inner.startsWith('..') || isAbsolute(inner)) return NOT_FOUND
  const mimeType = TYPES[extname(path)] ?? 'application/octet-stream'
  return { data: await readFile(path), mimeType, headers: { 'content-security-policy': CONTENT_SECURITY_POLICY } }
}

export function servePage(folder: string): void {
  // Its successor, `protocol.handle`, first loads Node's whole `fetch`, and the page would wait for that at every start.
  protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => {
    responseTo(url, folder).then(respond, () => respond(NOT_FOUND))
  })
}
