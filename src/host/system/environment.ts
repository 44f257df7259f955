import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'

export type Environment = Record<string, string | undefined>

/** Everything that an agent starts inherits this variable, even a process that leaves the tree. */
export const TREE_VARIABLE = 'TASKDECK_AGENT'

/** With these, Claude Code takes itself for a child of another one, or refuses to start. */
const PARENT_MARKERS = new Set([
  'AI_AGENT',
  'CLAUDECODE',
  'CLAUDE_CODE_CHILD_NOTES_DIR',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_EXECPATH',
  'CLAUDE_CODE_MESSAGING_SOCKET',
  'CLAUDE_CODE_MESSAGING_TOKEN',
  'CLAUDE_CODE_PERSONS_COREDUMP_FILTER',
  'CLAUDE_CODE_SESSION_ATTENDED',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_SSE_PORT',
  'CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS',
  'CLAUDE_EFFORT',
  'CLAUDE_JOB_DIR',
  'CLAUDE_PID',
])

/** The name of the PATH variable. Windows spells it `Path`. */
export const pathName = (env: Environment) => Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'

/** `npm start` describes our package in the environment, and puts our own test copy of `claude` first on PATH. */
function withoutNpmScript(env: Environment): Environment {
  if (env.npm_lifecycle_event === undefined) return env
  const folders = (env[pathName(env)] ?? '').split(delimiter)
  // npm adds its folders in front, and `node-gyp-bin` last of them.
  const usersOwn = folders.slice(folders.findLastIndex((folder) => folder.endsWith('node-gyp-bin')) + 1)
  const variables = Object.entries(env).filter(([name]) => !name.startsWith('npm_'))
  return { ...Object.fromEntries(variables), [pathName(env)]: usersOwn.join(delimiter) }
}

/** Started from a terminal, we already have that shell's PATH, with whatever was activated in it. */
export const isFromTerminal = ({ TERM }: Environment) => Boolean(TERM) && TERM !== 'dumb'

export function environmentForAgents(env: Environment): Environment {
  // The standalone app's commands run with this, which would turn any Electron app that an agent starts into Node.
  const { ELECTRON_RUN_AS_NODE: _, ...own } = withoutNpmScript(env)
  return Object.fromEntries(Object.entries(own).filter(([name]) => !PARENT_MARKERS.has(name)))
}

/** Home as Claude Code finds it. On Windows it takes no notice of `HOME`, which git and some networks set. */
export const homeIn = (env: Environment, platform = process.platform) =>
  (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()

export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeIn(env), '.claude')
}
