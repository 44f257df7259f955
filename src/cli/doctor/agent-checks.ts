// What agents need: Claude Code, its folder and ours.
import { access, constants, readFile, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { asObject, parseJson } from '../../core/json'
import { messageOf } from '../../core/text'
import { launchProblem } from '../../host/sources/claude/launch'
import { capture } from '../../host/system/capture'
import { claudeFolder, type Environment } from '../../host/system/environment'
import { findClaude, type Installation } from '../../host/claude/find-claude'
import { errorCode, whyFileFailed } from '../../host/system/file-errors'
import { exists, objectIn } from '../../host/system/files'
import { loginShellAnswer, needsLoginShell, NO_ANSWER, usersEnvironment } from '../../host/system/login-shell'
import { dataFolderOf } from '../../host/storage/data-folder'
import { DIAGNOSTICS_FORMAT, diagnosticsPath } from '../../host/storage/diagnostics'
import { errorLogPath } from '../../host/storage/error-log'
import { SETTINGS_FORMAT, settingsPath } from '../../host/storage/settings-store'
import { missing, note, ok, type Checks, type Finding } from './finding'

const ANSWER_LIMIT_MS = 15_000

function checkProgram(claude: Promise<Installation>): Promise<Finding> {
  return claude.then(
    ({ program, capabilities }) => ok(`${capabilities.version}, at ${program}`),
    (error: unknown) => {
      const { cause, detail = '', nextStep } = launchProblem(error)
      return missing(`${cause} ${detail}`, nextStep)
    },
  )
}

async function checkLogin({ program, env, capabilities }: Installation): Promise<Finding> {
  if (!capabilities.hasAuth) return note('This version of Claude Code does not say whether it is logged in.')
  return capture(program, ['auth', 'status'], env, ANSWER_LIMIT_MS).then(
    () => ok('Claude Code has a login or a key. Whether that is still accepted shows at the first message.'),
    (error: unknown) =>
      messageOf(error).endsWith('status 1')
        ? missing('Claude Code is not logged in.', 'Run claude, and type /login. taskdeck demo needs no account.')
        : note(`Claude Code did not say: ${messageOf(error)}`),
  )
}

function checkClaudeFolder(folder: string): Promise<Finding> {
  return access(folder, constants.R_OK | constants.X_OK).then(
    () => ok(folder),
    (error: unknown) =>
      errorCode(error) === 'ENOENT'
        ? note(`${folder} does not exist yet. Claude Code makes it when it first runs.`)
        : missing(`${folder} cannot be read: ${whyFileFailed(error)}.`, 'Mend that, or set CLAUDE_CONFIG_DIR.'),
  )
}

async function checkDataFolder(folder: string, nearest = folder): Promise<Finding> {
  try {
    if (!(await stat(nearest)).isDirectory()) throw new Error('part of its path is not a folder')
    await access(nearest, constants.W_OK)
    return ok(nearest === folder ? folder : `${folder}, which is made at the first start`)
  } catch (error) {
    if (errorCode(error) === 'ENOENT' && dirname(nearest) !== nearest) return checkDataFolder(folder, dirname(nearest))
    return missing(`${folder} cannot be written: ${whyFileFailed(error)}.`, 'Mend that, or set TASKDECK_HOME.')
  }
}

/** Reads the settings file directly, since the app's own reader would set a damaged one aside. */
async function checkSettings(path: string): Promise<Finding> {
  if (!(await exists(path))) return ok('The defaults')
  const stored = asObject(parseJson(await readFile(path, 'utf8')))
  const [issue] = SETTINGS_FORMAT.schema.safeParse(stored).error?.issues ?? []
  if (!issue && stored.version === SETTINGS_FORMAT.version) return ok(path)
  const why = issue
    ? `${issue.path.join('.')}: ${issue.message}`
    : `it is not JSON of format ${SETTINGS_FORMAT.version}`
  return note(`${path} cannot be used (${why}).`, 'Mend it, or the app will set it aside and use the defaults.')
}

async function checkMessages(path: string): Promise<Finding> {
  const unknown = DIAGNOSTICS_FORMAT.schema.safeParse(await objectIn(path)).data?.unknownMessages ?? []
  if (unknown.length === 0) return ok('Claude Code has sent none of an unknown type.')
  const counts = unknown.map(({ type, count }) => `${type} (${count})`).join(', ')
  return note(
    `Claude Code has sent types that Taskdeck does not know, and skips: ${counts}.`,
    'Look for a newer Taskdeck.',
  )
}

async function checkLoginShell(launched: Environment): Promise<Finding | undefined> {
  if (!needsLoginShell(launched)) return undefined
  return (await loginShellAnswer(launched))
    ? ok(`${launched.SHELL} adds the variables of its profile.`)
    : note(NO_ANSWER, 'Have the profile skip whatever waits while TASKDECK_READING_SHELL is set.')
}

export async function agentChecks(launched: Environment): Promise<Checks> {
  const env = await usersEnvironment(launched)
  const shell = await checkLoginShell(launched)
  const dataFolder = dataFolderOf(launched)
  const [settings, errorLog] = [settingsPath(dataFolder), errorLogPath(dataFolder)]
  const claude = objectIn(settings).then((stored) =>
    findClaude(env, SETTINGS_FORMAT.schema.safeParse(stored).data?.claudeProgram),
  )
  return {
    'Claude Code': () => checkProgram(claude),
    Login: () => claude.then(checkLogin, () => undefined),
    'Login shell': () => shell,
    "Claude's folder": () => checkClaudeFolder(claudeFolder(env)),
    'Data folder': () => checkDataFolder(dataFolder),
    Settings: () => checkSettings(settings),
    'Error log': async () => ok((await exists(errorLog)) ? errorLog : 'Nothing has been logged.'),
    Messages: () => checkMessages(diagnosticsPath(dataFolder)),
    Git: () =>
      capture('git', ['--version'], env, ANSWER_LIMIT_MS).then(ok, () =>
        note(
          'git was not found.',
          'Install it for checkpoints, commit, undo, worktrees and runs, and for @ to search a whole project.',
        ),
      ),
  }
}
