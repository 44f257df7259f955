// What the window needs of the machine.
import { statSync, watch } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { commandLine, messageOf } from '../../core/text'
import { capture } from '../../host/system/capture'
import { textIn } from '../../host/system/files'
import { electronProgram, hasDisplay, installerIn } from '../electron-program'
import { missing, note, ok, type Checks, type Finding } from './finding'

const ANSWER_LIMIT_MS = 15_000
const DEBIAN_PACKAGES = 'libgtk-3-0 libnss3 libasound2 libgbm1 fonts-dejavu-core'
const SET_USER_ID = 0o4000

async function checkElectron(program: string): Promise<Finding> {
  const linked =
    process.platform === 'linux' ? await capture('ldd', [program], process.env, ANSWER_LIMIT_MS).catch(() => '') : ''
  const libraries = [...new Set(linked.match(/\S+(?= => not found)/g))]
  if (libraries.length > 0)
    return missing(`It lacks ${libraries.join(', ')}.`, `On Debian or Ubuntu: sudo apt-get install ${DEBIAN_PACKAGES}`)
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  return capture(program, ['-p', 'process.versions.electron'], env, ANSWER_LIMIT_MS).then(
    (version) => ok(`${version.trim()}, at ${program}`),
    (error: unknown) => missing(`${program} does not run: ${messageOf(error)}`, 'Install Taskdeck again.'),
  )
}

/** Chromium needs user namespaces, which Ubuntu 24.04 withholds, or else a helper that runs as root. */
async function checkSandbox(program: string): Promise<Finding> {
  if (process.getuid?.() === 0) return note('As root, the window runs without its sandbox.', 'Run it as another user.')
  const setting = async (name: string) => (await textIn(`/proc/sys/kernel/${name}`))?.trim()
  const isWithheld =
    (await setting('apparmor_restrict_unprivileged_userns')) === '1' ||
    (await setting('unprivileged_userns_clone')) === '0'
  const helper = join(dirname(program), 'chrome-sandbox')
  const { uid, mode = 0 } = statSync(helper, { throwIfNoEntry: false }) ?? {}
  if (!isWithheld) return ok('The system does not restrict user namespaces.')
  if (uid === 0 && mode & SET_USER_ID) return ok(helper)
  const path = commandLine([helper])
  return missing('The system restricts user namespaces.', `sudo chown root ${path} && sudo chmod 4755 ${path}`)
}

async function checkTerminals(): Promise<Finding> {
  try {
    await import('@lydell/node-pty')
    return ok('Their native module loads.')
  } catch (error) {
    return missing(messageOf(error), 'Install Taskdeck again, without --omit=optional.')
  }
}

function checkWatchers(): Finding {
  try {
    watch(tmpdir()).close()
    return ok('The system has some left.')
  } catch (error) {
    return note(
      `Taskdeck will poll: ${messageOf(error)}`,
      'On Linux, raise fs.inotify.max_user_watches and max_user_instances.',
    )
  }
}

export function windowChecks(appFolder: string): Checks {
  const program = electronProgram()
  const download = `The first start fetches it. To do that now: ${commandLine(['node', installerIn(appFolder)])}`
  return {
    Electron: () => (program ? checkElectron(program) : missing('It has not been downloaded.', download)),
    Display: () =>
      hasDisplay()
        ? ok(process.env.WAYLAND_DISPLAY || process.env.DISPLAY || 'The desktop')
        : note('There is none, so the window cannot open here.', 'taskdeck tasks and taskdeck mcp need none.'),
    Sandbox: () => (program && process.platform === 'linux' ? checkSandbox(program) : undefined),
    Terminals: checkTerminals,
    'File watchers': checkWatchers,
  }
}
