// Serves the built page from a scheme of our own: a `file:` page could read any file on the machine.
import { readFile } from 'node:fs/promises'
import { extname, isAbsolute, join, relative } from 'node:path'
import { protocol } from 'electron'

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

/** Must run before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

export function servePage(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const path = join(folder, new URL(url).pathname)
    const inner = relative(folder, path)
    if (inner.startsWith('..') || isAbsolute(inner)) return new Response(null, { status: 404 })
    const body = await readFile(path)
    const type = TYPES[extname(path)] ?? 'application/octet-stream'
    return new Response(body, { headers: { 'content-type': type, 'content-security-policy': CONTENT_SECURITY_POLICY } })
  })
}
