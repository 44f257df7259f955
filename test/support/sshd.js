// Another machine for a test: a real sshd with keys of its own, behind a link on loopback that can be cut or slowed.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { userInfo } from 'node:os'
import { join } from 'node:path'

const SSHD = '/usr/sbin/sshd'
export const hasSshd = existsSync(SSHD)

const quoted = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`

/** Passes bytes one way, in order, as late as the link says. Returns a function that passes what is due. */
function carry(from, to, link, isHeld = () => false) {
  const queue = []
  let timer
  const flush = () => {
    clearTimeout(timer)
    while (queue.length > 0 && !link.isFrozen && !isHeld()) {
      const early = queue[0].due - performance.now()
      if (early > 0) return void (timer = setTimeout(flush, early))
      const { bytes } = queue.shift()
      link.bytesMoved += bytes?.length ?? 0
      if (bytes) to.write(bytes)
      else to.end()
      link.onMoved?.()
    }
  }
  const send = (bytes) => {
    queue.push({ bytes, due: performance.now() + link.delayMs })
    flush()
  }
  from.on('data', send).on('close', () => send(undefined))
  for (const stream of [from, to]) stream.on('error', () => {})
  return flush
}

/**
 * Sessions get the variables that `far.env` holds when they connect.
 *
 * - `hostKey`: `known`, `unknown` or `changed`
 * - `passphrase`: locks the client's key
 * - `asksPassword`: the server asks for a password instead, of an account that does not exist
 * - `banner`: what the server shows before the login
 */
export async function startSshd(far, { hostKey = 'known', passphrase = '', asksPassword = false, banner = '' } = {}) {
  const folder = far.makeFolder('sshd')
  const at = (name) => join(folder, name)
  const write = (name, lines) => writeFileSync(at(name), lines.map((line) => `${line}\n`).join(''))
  const makeKey = (name, secret = '') => {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-a', '1', '-N', secret, '-C', name, '-f', at(name)])
    return readFileSync(at(`${name}.pub`), 'utf8').trim()
  }
  // Run by root, sshd needs this folder, which only its service would make.
  if (process.platform === 'linux' && process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true })

  const realKey = makeKey('host_key')
  write('authorized_keys', [makeKey('client_key', passphrase)])
  write('known_hosts', hostKey === 'unknown' ? [] : [`far ${hostKey === 'changed' ? makeKey('former_key') : realKey}`])
  write('banner', banner ? [banner] : [])
  write('log', [])

  const serverConfig = () => [
    `HostKey ${quoted(at('host_key'))}`,
    `AuthorizedKeysFile ${quoted(at('authorized_keys'))}`,
    `Banner ${quoted(at('banner'))}`,
    `PasswordAuthentication ${asksPassword ? 'yes' : 'no'}`,
    'KbdInteractiveAuthentication no',
    'StrictModes no',
    'PermitUserRC no',
    'LogLevel VERBOSE',
    `SetEnv ${Object.entries(far.env)
      .map(([name, value]) => quoted(`${name}=${value}`))
      .join(' ')}`,
  ]

  const link = { isCut: false, isFrozen: false, delayMs: 0, bytesMoved: 0, connectionCount: 0 }
  const connections = new Set()
  // Each connection gets an sshd in inetd mode, so the only port is the proxy's, and it stays ours while the link is cut.
  const proxy = createServer({ noDelay: true }, (socket) => {
    if (link.isCut) return socket.resetAndDestroy()
    const config = `sshd_config_${++link.connectionCount}`
    write(config, serverConfig())
    const sshd = spawn(SSHD, ['-i', '-f', at(config), '-E', at('log')], { env: {}, stdio: ['pipe', 'pipe', 'ignore'] })
    const flushes = [carry(socket, sshd.stdin, link), carry(sshd.stdout, socket, link, () => link.isOneWay)]
    const connection = {
      flush: () => flushes.forEach((flush) => flush()),
      drop: () => [socket, sshd.stdin, sshd.stdout].forEach((stream) => stream.destroy()),
      exited: once(sshd, 'exit'),
    }
    connections.add(connection)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')

  write('ssh_config', [
    'Host beyond',
    '  ProxyJump far',
    'Host *',
    '  HostName 127.0.0.1',
    `  Port ${proxy.address().port}`,
    `  User ${asksPassword ? 'taskdeck-test-nobody' : userInfo().username}`,
    '  HostKeyAlias far',
    `  IdentityFile ${quoted(at('client_key'))}`,
    '  IdentitiesOnly yes',
    '  IdentityAgent none',
    `  UserKnownHostsFile ${quoted(at('known_hosts'))}`,
    '  GlobalKnownHostsFile /dev/null',
  ])

  const cut = () => {
    link.isCut = true
    for (const { drop } of connections) drop()
  }
  far.beforeDispose(() => {
    cut()
    proxy.close()
    return Promise.all([...connections].map(({ exited }) => exited))
  })

  return {
    machine: 'far',
    /** The same machine, reached with itself as the jump host. */
    machineBehindJump: 'beyond',
    env: { TASKDECK_SSH: `ssh -F '${at('ssh_config').replaceAll("'", "'\\''")}'` },
    /** Drops every connection, and resets new ones. */
    cut,
    /** Cuts the link once this many more bytes have crossed it. */
    cutAfter(byteCount) {
      const limit = link.bytesMoved + byteCount
      link.onMoved = () => link.bytesMoved >= limit && cut()
    },
    /** Holds all bytes back, of new connections too, and tells neither side. */
    freeze: () => void (link.isFrozen = true),
    /** Lets what the client sends arrive, and holds back all that comes the other way. */
    silenceReplies: () => void (link.isOneWay = true),
    mend() {
      link.isCut = link.isFrozen = link.isOneWay = false
      link.onMoved = undefined
      for (const { flush } of connections) flush()
    },
    setDelay: (oneWayMs) => void (link.delayMs = oneWayMs),
    /** Both ways together, as they cross the wire: compressed and encrypted. */
    bytesMoved: () => link.bytesMoved,
    connectionCount: () => link.connectionCount,
    log: () => readFileSync(at('log'), 'utf8'),
  }
}
