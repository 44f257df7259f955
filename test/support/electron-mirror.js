// Stands in for Electron's releases and for a company's proxy, both on loopback.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'

async function listen(sandbox, server) {
  const sockets = new Set()
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  sandbox.beforeDispose(() => server.close() && sockets.forEach((socket) => socket.destroy()))
  return `127.0.0.1:${server.address().port}`
}

function zipOf(sandbox, script) {
  const cwd = sandbox.makeFolder('release')
  writeFileSync(join(cwd, 'electron'), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  const pack = 'git init --quiet && git add electron && git archive --format=zip $(git write-tree)'
  return execFileSync('sh', ['-c', pack], { cwd, env: sandbox.env })
}

function makeCertificate({ home }) {
  const [key, cert] = [join(home, 'key.pem'), join(home, 'cert.pem')]
  const flags = '-x509 -nodes -newkey rsa:2048 -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1'.split(' ')
  execFileSync('openssl', ['req', ...flags, '-keyout', key, '-out', cert], { stdio: 'ignore' })
  return { key: readFileSync(key), cert: readFileSync(cert), path: cert }
}

/** Serves a release whose program is this shell script. `env` points Electron's installer at it. */
export async function startMirror(sandbox, script, { isSecure = false } = {}) {
  const zip = zipOf(sandbox, script)
  // An install with no lockfile may ask for a later version than the checkout's.
  const sumsFor = (version) =>
    `${createHash('sha256').update(zip).digest('hex')} *electron-${version}-${process.platform}-${process.arch}.zip`
  const answer = ({ url }, response) => response.end(url.endsWith('.zip') ? zip : sumsFor(url.split('/')[1]))
  const tls = isSecure ? makeCertificate(sandbox) : undefined
  const address = await listen(sandbox, tls ? https.createServer(tls, answer) : http.createServer(answer))
  const env = {
    ELECTRON_MIRROR: `${tls ? 'https' : 'http'}://${address}/`,
    electron_use_remote_checksums: '1',
    electron_config_cache: sandbox.makeFolder('electron-cache'),
  }
  return { address, env, certificate: tls?.path }
}

/** Tunnels to `target` alone, for the user `me` with the password `secret`. */
export async function startProxy(sandbox, target) {
  const tunnels = []
  const server = http.createServer().on('connect', ({ url, headers }, socket) => {
    if (url !== target || headers['proxy-authorization'] !== `Basic ${btoa('me:secret')}`)
      return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    tunnels.push(url)
    const onward = connect(target.split(':')[1], '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'))
    socket.pipe(onward.on('error', () => {})).pipe(socket)
  })
  const address = await listen(sandbox, server)
  return { address, tunnels, url: `http://me:secret@${address}` }
}
