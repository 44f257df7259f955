// An app started from a dock or a menu, or over ssh, lacks what the user's profile sets. That stays in memory only.
import { askShell } from './ask-shell'
import { environmentForAgents, isFromTerminal, TREE_VARIABLE, type Environment } from './environment'

/** An answer serves a burst of commands. A host can run for weeks, and must see a key that was changed meanwhile. */
const ANSWER_KEPT_MS = 60_000

/** These describe one shell or one connection. */
const OF_ONE_SESSION = /^(_|PWD|OLDPWD|SHLVL|TERM|SSH_(CLIENT|CONNECTION)|XDG_SESSION_ID)$/
/** A desktop gives these to every app, so their value at launch is no choice of the user's. */
const DESKTOP_DEFAULT = /^(SSH_AUTH_SOCK|SSH_AGENT_PID|LANG|LANGUAGE|LC_\w+|EDITOR|VISUAL|XDG_(DATA|CONFIG)_DIRS)$/

export const NO_ANSWER =
  'Your login shell failed or took too long, so agents lack what its profile sets, such as an API key or the PATH.'

const answers = new Map<string, Promise<Environment | undefined>>()

const hasLoginShell = (env: Environment, platform: NodeJS.Platform) => platform !== 'win32' && Boolean(env.SHELL)

/** A terminal has run the profile already, and Windows gives every app the user's variables. */
export const needsLoginShell = (env: Environment, platform = process.platform) =>
  hasLoginShell(env, platform) && !isFromTerminal(env)

/** Undefined if the shell gives no answer. */
export function loginShellAnswer(launched: Environment): Promise<Environment | undefined> {
  // With an agent's mark, whatever the profile starts would be ended along with that agent.
  const env: Environment = { ...environmentForAgents(launched), [TREE_VARIABLE]: undefined }
  // The answer repeats what the shell was given, so it must never serve a client that has other variables.
  const lasting = Object.entries(env).filter(([name, value]) => value !== undefined && !OF_ONE_SESSION.test(name))
  const key = JSON.stringify(lasting.sort())
  const known = answers.get(key)
  if (known) return known
  const answer = askShell(env.SHELL ?? '', env)
  answers.set(key, answer)
  setTimeout(() => answers.get(key) === answer && answers.delete(key), ANSWER_KEPT_MS).unref()
  return answer
}

/** What Taskdeck was started with wins, but for a desktop's defaults. The PATH is both, with the shell's first. */
export function mergeEnvironments(
  launched: Environment,
  shells: Environment,
  platform = process.platform,
): Environment {
  const isTaken = (name: string) =>
    !OF_ONE_SESSION.test(name) && (launched[name] === undefined || DESKTOP_DEFAULT.test(name))
  const taken = Object.entries(shells).filter(([name]) => isTaken(name))
  const folders = [shells.PATH, launched.PATH].flatMap((path) => path?.split(':') ?? [])
  const merged: Environment = { ...launched, ...Object.fromEntries(taken), PATH: [...new Set(folders)].join(':') }
  // On a Mac it is the terminal that sets a locale, and neither the Dock nor the profile. With none, text is ASCII.
  const lacksLocale = platform === 'darwin' && !(merged.LANG || merged.LC_ALL || merged.LC_CTYPE)
  return lacksLocale ? { ...merged, LANG: 'en_US.UTF-8' } : merged
}

/** Asks the shell even for a terminal's environment. */
export async function withLoginShell(launched: Environment): Promise<Environment> {
  const answer = hasLoginShell(launched, process.platform) && (await loginShellAnswer(launched))
  return answer ? mergeEnvironments(environmentForAgents(launched), answer) : launched
}

/** The variables that the user would have in a terminal. */
export const usersEnvironment = async (launched: Environment) =>
  needsLoginShell(launched) ? withLoginShell(launched) : launched

/** For when the user may just have changed their profile. */
export const forgetLoginShell = () => answers.clear()
