// The command line for one agent. All that we add travels as flags: the user's settings stay untouched.
import { z } from 'zod'
import { MAX_LIST_NAME, WORKTREE_NAME } from '../limits'
import { checkpointHooks, serverArguments, subagentHooks, type OwnCommand } from './wiring'
import { policyArguments, policySettings, type FolderPolicy } from '../trust/policy'
import { readExtraArguments } from './extra-arguments'
import type { HookShell } from './hook-shells'
import { LIST_VARIABLE } from '../formats/claude/list-names'
import { BYPASS, canonicalMode, modesAmong } from './modes'
import { isVersion20 } from '../formats/claude/versions'

/** A value that follows a flag on the command line, and so must not look like a flag. */
export const flagValueSchema = z.string().regex(/^[^-\s\0][^\s\0]*$/, 'must be one word that does not start with "-"')

export const launchOptionsSchema = z.object({
  folder: z.string().min(1, 'must not be empty'),
  /** Absent: the user's own Claude settings decide. */
  model: flagValueSchema.optional(),
  mode: flagValueSchema.optional(),
  effort: flagValueSchema.optional(),
  /** `unchanged` adds nothing, which on current models means no task tools. */
  taskTools: z.enum(['tasks', 'todos', 'unchanged']),
  askForList: z.boolean(),
  /** Lets the agent lead a team. It stays on for a session that has led one, so that it finds the team's list again. */
  teams: z.boolean().optional(),
  /** Gives sub-agents lists of their own, through `taskdeck mcp`. Absent: on. */
  subagentLists: z.boolean().optional(),
  /** Holds the agent for checkpoints of its repository. Absent: on. */
  checkpoints: z.boolean().optional(),
  /** A list to share with other agents. Absent: the environment and Claude's settings decide. */
  listName: z.string().regex(/\S/, 'must not be empty').max(MAX_LIST_NAME).optional(),
  /** Claude Code makes a git worktree of this name, or goes back into it. */
  worktree: z.string().regex(WORKTREE_NAME.pattern, WORKTREE_NAME.rule).optional(),
  /** As the person typed them. */
  extraArguments: z.string().optional(),
})
export type LaunchOptions = z.infer<typeof launchOptionsSchema>

export interface Capabilities {
  version: string
  flags: string[]
  modes: string[]
  /** Whether it has the `auth` subcommand. A version without it would take the word for a prompt. */
  hasAuth: boolean
}

export const LIST_REQUEST =
  'The user follows your progress through your task list. For work of three or more steps, make the list ' +
  'before you start, with your task tools (TaskCreate and TaskUpdate, or TodoWrite). Mark each task in_progress ' +
  'as you begin it and completed as soon as it is done.'

const SKIP_PERMISSIONS = '--dangerously-skip-permissions'
const MAY_SKIP_PERMISSIONS = '--allow-dangerously-skip-permissions'
const REQUIRED_FLAGS = ['--input-format', '--output-format', '--verbose', '--session-id', '--resume']
const WANTED_FLAGS = [
  '--include-partial-messages',
  '--replay-user-messages',
  '--forward-subagent-text',
  '--include-hook-events',
]

/** Throws if the program is not a Claude Code that we can drive. */
export function readCapabilities(versionOutput: string, help: string): Capabilities {
  const version = /(\d+\.\d+\.\d+\S*) \(Claude Code\)/.exec(versionOutput)?.[1]
  if (!version) throw new Error('it does not report a Claude Code version')
  const flags = [...new Set(help.match(/--[a-zA-Z][\w-]*/g))]
  const missing = REQUIRED_FLAGS.find((flag) => !flags.includes(flag))
  if (missing) throw new Error(`version ${version} is too old: it has no ${missing}`)
  const modeHelp = /--permission-mode <[^)]*\)/.exec(help)?.[0] ?? ''
  return { version, flags, hasAuth: /^ {2}auth\b/m.test(help), modes: modesAmong(modeHelp.match(/\w+/g) ?? []) }
}

function settingsFor({ options, policy, isWorker }: LaunchPlan, hooks: object): string | undefined {
  const { taskTools, listName, teams } = options
  const tools = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: taskTools === 'tasks' ? '1' : '0' }
  // A settings file's `env` beats the process environment, and `--settings` beats them all.
  const env = {
    ...(taskTools !== 'unchanged' && tools),
    // An empty name keeps a worker off any list that the project names for all its agents.
    ...((listName || isWorker) && { [LIST_VARIABLE]: listName ?? '' }),
    ...(teams && { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' }),
  }
  const settings = {
    ...(Object.keys(env).length > 0 && { env }),
    ...(Object.keys(hooks).length > 0 && { hooks }),
    ...policySettings(policy),
  }
  return Object.keys(settings).length > 0 ? JSON.stringify(settings) : undefined
}

/** All that a command line is made from. */
export interface LaunchPlan {
  options: LaunchOptions
  capabilities: Capabilities
  session: { id: string; resume: boolean }
  own: OwnCommand
  /** Of the machine that the agent runs on. */
  platform: string
  hookShell: HookShell
  policy: FolderPolicy
  /** A resumed session keeps the system prompt that it began with, unless it is told not to. */
  renewsSystemPrompt?: boolean
  /** It works on a task of a run, and reports through our server. */
  isWorker?: boolean
}

function commonArguments(plan: LaunchPlan, hooks?: object): string[] {
  const { options, session, own, policy, isWorker } = plan
  const { flags, version, modes } = plan.capabilities
  const valued = (flag: string, value: string | undefined) => (value && flags.includes(flag) ? [flag, value] : [])
  // With TodoWrite, which is all that 2.0 has, every sub-agent has a list already.
  const servesLists =
    options.subagentLists !== false &&
    options.taskTools !== 'todos' &&
    !isVersion20(version) &&
    flags.includes('--mcp-config')
  if (options.worktree && !flags.includes('--worktree')) throw new Error(`Version ${version} has no --worktree.`)
  if (policy.isRestricted && !flags.includes('--setting-sources'))
    throw new Error(`Version ${version} cannot start without the folder's settings.`)
  // A mode that this version does not know would stop it from starting.
  const mode = options.mode && (modes.includes(canonicalMode(options.mode)) ? canonicalMode(options.mode) : 'default')
  const extra = readExtraArguments(options.extraArguments, plan.platform)
  // On one line: `cmd.exe` would take a break for the end of the command.
  const systemPrompt = [options.askForList && LIST_REQUEST, extra.systemPrompt].filter(Boolean).join(' ')
  return [
    // `SKIP_PERMISSIONS` beats `--permission-mode`, and would undo a switch to a safer mode.
    ...extra.args.map((arg) => (arg === SKIP_PERMISSIONS && mode && mode !== BYPASS ? MAY_SKIP_PERMISSIONS : arg)),
    // `--mcp-config` and `--allowedTools` take any number of values, so another flag must follow them.
    ...(servesLists || isWorker ? serverArguments(own, isWorker) : []),
    ...policyArguments(policy),
    ...[session.resume ? '--resume' : '--session-id', session.id],
    ...valued('--model', options.model),
    ...valued('--effort', options.effort),
    ...valued('--permission-mode', mode),
    ...valued('--settings', settingsFor(plan, { ...(servesLists && subagentHooks(own, plan.hookShell)), ...hooks })),
    ...valued('--append-system-prompt', systemPrompt),
    ...valued(
      '--system-prompt-snapshot',
      systemPrompt && session.resume && plan.renewsSystemPrompt ? 'off' : undefined,
    ),
    // A resume needs `--worktree` too: without it, 2.1.63 does not find the session.
    ...valued('--worktree', options.worktree),
  ]
}

export function conversationArguments(plan: LaunchPlan): string[] {
  return [
    ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
    // Every version takes these two, though none lists them. Without the first, the CLI denies by itself.
    ...['--permission-prompt-tool', 'stdio', '--enable-auth-status'],
    ...WANTED_FLAGS.filter((flag) => plan.capabilities.flags.includes(flag)),
    ...commonArguments(plan),
  ]
}

/** The prompt is an argument, never typed: a dialog such as "Trust this folder?" would take the keys. */
export function terminalArguments(plan: LaunchPlan, prompt?: string): string[] {
  // Even after `--`, a single word such as `update` would be taken for a subcommand.
  const last = prompt === undefined ? [] : ['--', /^[\w-]+$/.test(prompt) ? `${prompt} ` : prompt]
  const hooks = plan.options.checkpoints === false ? undefined : checkpointHooks(plan.own, plan.hookShell)
  return [...commonArguments(plan, hooks), ...last]
}
