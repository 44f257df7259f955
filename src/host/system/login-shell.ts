import { delimiter } from 'node:path'
import { capture } from './capture'
import { pathName, type Environment } from './environment'

/** Version managers make profiles slow, but one that waits for input must not block every launch. */
const SHELL_LIMIT_MS = 10_000
const MARK = '__taskdeck_path__'

const answers = new Map<string, Promise<string | undefined>>()

async function askShell(shell: string, env: Environment): Promise<string | undefined> {
  // The marks set the answer apart from whatever the profile prints. This line is valid in fish too.
  const script = `echo ${MARK}; printenv PATH; echo ${MARK}`
  const output = await capture(shell, ['-ilc', script], env, SHELL_LIMIT_MS).catch(() => '')
  return output.split(MARK)[1]?.trim() || undefined
}

/** The PATH that the user has in a terminal. An app started from a dock or a menu has a shorter one. */
function loginShellPath(env: Environment): Promise<string | undefined> {
  if (process.platform === 'win32' || !env.SHELL) return Promise.resolve(undefined)
  const key = JSON.stringify([env.SHELL, env.HOME, env.PATH])
  const answer = answers.get(key) ?? askShell(env.SHELL, env)
  answers.set(key, answer)
  return answer
}

export async function withLoginPath(env: Environment): Promise<Environment> {
  const paths = [await loginShellPath(env), env[pathName(env)]]
  const folders = paths.flatMap((path) => path?.split(delimiter) ?? [])
  return { ...env, [pathName(env)]: [...new Set(folders)].join(delimiter) }
}

/** After a failed search, the user may install something and change their profile. */
export const forgetLoginShell = () => answers.clear()
