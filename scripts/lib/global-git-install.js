import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './shell.js'

/**
 * To install from git, npm runs a second npm in a temporary clone, and wrongly passes on --global. That one sets aside
 * the folder that the first is filling, and puts a link to the clone in its place. The clone is then deleted, and the
 * command with it. This puts the folder back.
 */
export function mendGlobalGitInstall() {
  const {
    _PACOTE_NO_PREPARE_: isSecondNpm,
    npm_config_global: isGlobal,
    npm_config_global_prefix: prefix,
  } = process.env
  if (!isSecondNpm || isGlobal !== 'true' || !prefix) return
  const packages = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules')
  const place = join(packages, 'taskdeck')
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()
  if (!isLink || realpathSync(place) !== realpathSync(root)) return

  // One that holds a package is an earlier install, which the first npm has set aside.
  const setAside = readdirSync(packages).find(
    (name) => name.startsWith('.taskdeck-') && !existsSync(join(packages, name, 'package.json')),
  )
  unlinkSync(place)
  if (setAside) renameSync(join(packages, setAside), place)
  else mkdirSync(place)
  // What the first npm has unpacked in the meantime went through the link.
  if (existsSync(join(root, 'node_modules')))
    cpSync(join(root, 'node_modules'), join(place, 'node_modules'), { recursive: true })
}
