// Chromium's sandbox needs user namespaces, which Ubuntu 24.04 withholds, or else a helper that runs as root.
import { createHash } from 'node:crypto'
import { realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { commandLine } from '../core/text'
import { capture } from '../host/system/capture'
import { textIn } from '../host/system/files'

const ANSWER_LIMIT_MS = 15_000
const SET_USER_ID = 0o4000

export interface SandboxFacts {
  program: string
  /** Whether the program may make a user namespace. Undefined if that could not be tried. */
  hasNamespaces?: boolean
  isRestrictedByAppArmor: boolean
  isHelperSetUp: boolean
}

export interface SandboxProblem {
  cause: string
  /** A line for the user's shell. */
  fix: string
}

/** Chromium refuses to sandbox itself as root. For anyone else, only they can turn the sandbox off. */
export const sandboxSwitches = (uid = process.getuid?.()) => (uid === 0 ? ['--no-sandbox'] : [])

const helperOf = (program: string) => join(dirname(program), 'chrome-sandbox')

/** The profile confines nothing. It only lets the program at this path make namespaces, and so outlasts an upgrade. */
function profileCommand(program: string): string {
  const name = `taskdeck-${createHash('sha256').update(program).digest('hex').slice(0, 8)}`
  const file = `/etc/apparmor.d/${name}`
  const path = program.replace(/["\\*?[\]{}^@]/g, '\\$&')
  const profile = `abi <abi/4.0>, profile ${name} "${path}" flags=(unconfined) { userns, }`
  return `${commandLine(['printf', '%s\\n', profile])} | sudo tee ${file} && sudo apparmor_parser --replace ${file}`
}

export function sandboxProblemOf(facts: SandboxFacts): SandboxProblem | undefined {
  const { program, isRestrictedByAppArmor, hasNamespaces = !isRestrictedByAppArmor, isHelperSetUp } = facts
  if (hasNamespaces || isHelperSetUp) return undefined
  const helper = commandLine([helperOf(program)])
  return isRestrictedByAppArmor
    ? {
        cause: "AppArmor restricts user namespaces, which the window's sandbox needs.",
        fix: profileCommand(program),
      }
    : {
        cause: "The system allows no user namespaces, which the window's sandbox needs.",
        fix: `sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
      }
}

/** AppArmor decides by program, and a child inherits the decision. So it is Electron that must try. */
async function mayMakeNamespace(program: string): Promise<boolean | undefined> {
  const script = `String(child_process.spawnSync('unshare', ['--user', '--map-root-user', 'true']).status)`
  const env = { PATH: '/usr/bin:/bin:/run/current-system/sw/bin', ELECTRON_RUN_AS_NODE: '1' }
  const status = (await capture(program, ['-p', script], env, ANSWER_LIMIT_MS).catch(() => '')).trim()
  return /^\d+$/.test(status) ? status === '0' : undefined
}

/** Why Electron would abort at its start, if so. */
export async function findSandboxProblem(linked: string, platform = process.platform) {
  if (platform !== 'linux') return undefined
  const program = realpathSync(linked)
  const { uid, mode = 0 } = statSync(helperOf(program), { throwIfNoEntry: false }) ?? {}
  return sandboxProblemOf({
    program,
    hasNamespaces: await mayMakeNamespace(program),
    isRestrictedByAppArmor: (await textIn('/proc/sys/kernel/apparmor_restrict_unprivileged_userns'))?.trim() === '1',
    isHelperSetUp: uid === 0 && (mode & SET_USER_ID) !== 0,
  })
}
