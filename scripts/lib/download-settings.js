// Electron's installer uses no proxy unless it is told to, and knows nothing of npm's.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const NPM_LIMIT_MS = 30_000

/** npm gives its settings to the scripts that it runs. `npm config get` would refuse a proxy that has a password. */
export function npmSettings(env) {
  if (env.npm_lifecycle_event) return env
  const { stdout } = spawnSync('npm', ['run', 'env', '--silent', '--no-update-notifier'], {
    cwd: fileURLToPath(new URL('../..', import.meta.url)),
    env,
    encoding: 'utf8',
    timeout: NPM_LIMIT_MS,
    // npm is a .cmd file on Windows, which only a shell can start.
    shell: process.platform === 'win32',
  })
  // The items of a list are parted by empty lines.
  const lines = (stdout ?? '').replace(/\r/g, '').replace(/\n\n/g, ',')
  return Object.fromEntries([...lines.matchAll(/^(npm_config_\w+)=(.*)$/gim)].map(([, name, value]) => [name, value]))
}

function settingIn(npm, name) {
  const value = npm[`npm_config_${name}`] ?? npm[`NPM_CONFIG_${name.toUpperCase()}`]
  return ['false', 'null'].includes(value) ? undefined : value
}

/** The variables to add for the installer. As in npm, its settings come before the environment. */
export function downloadVariables(env, npm) {
  const setting = (name) => settingIn(npm, name)
  const variable = (name) => env[name] || env[name.toUpperCase()]
  const named = setting('https_proxy') || setting('proxy') || variable('https_proxy') || variable('http_proxy')
  const proxy = named && (named.includes('://') ? named : `http://${named}`)
  const exceptions = (setting('noproxy') || variable('no_proxy') || '').replace(/\s+/g, ',')
  const mirror = setting('electron_mirror')
  return {
    ...(mirror && { ELECTRON_MIRROR: mirror }),
    ...(proxy && {
      ELECTRON_GET_USE_PROXY: '1',
      // That needs undici, an optional package. A recent Node can do without it.
      NODE_USE_ENV_PROXY: '1',
      ...{ https_proxy: proxy, HTTPS_PROXY: proxy, http_proxy: proxy, HTTP_PROXY: proxy },
      ...{ no_proxy: exceptions, NO_PROXY: exceptions },
    }),
  }
}

/** Node takes one file of extra certificates, and the proxy's may be in npm's or in Node's. This joins them in `folder`. */
export function certificateVariables(env, npm, folder) {
  const paths = [settingIn(npm, 'cafile'), env.NODE_EXTRA_CA_CERTS].filter((path) => path && existsSync(path))
  if (paths.length === 0) return {}
  const joined = join(folder, 'certificates.pem')
  writeFileSync(joined, paths.map((path) => readFileSync(path, 'utf8')).join('\n'))
  return { NODE_EXTRA_CA_CERTS: joined }
}

export const withoutPasswords = (text) => text.replace(/(?<=:\/\/)\S*@/g, '')
