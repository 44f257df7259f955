// What the window needs of the machine.
import { watch } from 'node:fs'
import { tmpdir } from 'node:os'
import { commandLine, messageOf } from '../../core/text'
import { capture } from '../../host/system/capture'
import { electronProgram, hasDisplay, installerIn, LIBRARY_ADVICE } from '../electron-program'
import { findSandboxProblem } from '../sandbox'
import { missing, note, ok, type Checks, type Finding } from './finding'

const ANSWER_LIMIT_MS = 15_000

async function checkElectron(program: string): Promise<Finding> {
  const linked =
    process.platform === 'linux' ? await capture('ldd', [program], process.env, ANSWER_LIMIT_MS).catch(() => '') : ''
  const libraries = [...new Set(linked.match(/\S+(?= => not found)/g))]
  if (libraries.length > 0) return missing(`It lacks ${libraries.join(', ')}.`, LIBRARY_ADVICE)
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  return capture(program, ['-p', 'process.versions.electron'], env, ANSWER_LIMIT_MS).then(
    (version) => ok(`${version.trim()}, at ${program}`),
    (error: unknown) => missing(`${program} does not run: ${messageOf(error)}`, 'Install Taskdeck again.'),
  )
}

async function checkSandbox(program: string): Promise<Finding> {
  if (process.getuid?.() === 0) return note('As root, the window runs without its sandbox.', 'Run it as another user.')
  const problem = await findSandboxProblem(program)
  return problem ? missing(problem.cause, problem.fix) : ok('Nothing was found that keeps it from starting.')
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
