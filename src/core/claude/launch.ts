// The command line for one agent. All that we add travels as flags: the user's settings stay untouched.
import { z } from 'zod'
import { MAX_LIST_NAME } from '../limits'
import { LIST_VARIABLE } from './list-names'
import { modesAmong } from './modes'

/** It follows a flag on the command line, so it must not look like one. */
export const flagValueSchema = z.string().regex(/^[^-\s\0][^\s\0]*$/, 'must be one word that does not start with "-"')

export const launchOptionsSchema = z.object({
  folder: z.string().min(1, 'must not be empty'),
  /** Absent: the user's own Claude settings decide. */
  model: flagValueSchema.optional(),
  mode: flagValueSchema.optional(),
  /** `unchanged` adds nothing, which on current models means no task tools. */
  taskTools: z.enum(['tasks', 'todos', 'unchanged']),
  askForList: z.boolean(),
  /** Set for a session that has led a team, so that it finds the team's list again. */
  teams: z.boolean().optional(),
  /** A list to share with other agents. Absent: the environment and Claude's settings decide. */
  listName: z.string().regex(/\S/, 'must not be empty').max(MAX_LIST_NAME).optional(),
})
export type LaunchOptions = z.infer<typeof launchOptionsSchema>

export interface Capabilities {
  version: string
  flags: string[]
  modes: string[]
}

export const LIST_REQUEST =
  'The user follows your progress through your task list. For work of three or more steps, make the list ' +
  'before you start, with your task tools (TaskCreate and TaskUpdate, or TodoWrite). Mark each task in_progress ' +
  'as you begin it and completed as soon as it is done.'

const REQUIRED_FLAGS = ['--input-format', '--output-format', '--verbose', '--session-id', '--resume']
const WANTED_FLAGS = ['--include-partial-messages', '--replay-user-messages', '--forward-subagent-text']

/** Throws if the program is not a Claude Code that we can drive. */
export function readCapabilities(versionOutput: string, help: string): Capabilities {
  const version = /(\d+\.\d+\.\d+\S*) \(Claude Code\)/.exec(versionOutput)?.[1]
  if (!version) throw new Error('it does not report a Claude Code version')
  const flags = [...new Set(help.match(/--[a-zA-Z][\w-]*/g))]
  const missing = REQUIRED_FLAGS.find((flag) => !flags.includes(flag))
  if (missing) throw new Error(`version ${version} is too old: it has no ${missing}`)
  const modeHelp = /--permission-mode <[^)]*\)/.exec(help)?.[0] ?? ''
  return { version, flags, modes: modesAmong(modeHelp.match(/\w+/g) ?? []) }
}

function settingsFor({ taskTools, listName, teams }: LaunchOptions): string | undefined {
  const tools = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: taskTools === 'tasks' ? '1' : '0' }
  // A settings file's `env` beats the process environment, and `--settings` beats them all.
  const env = {
    ...(taskTools !== 'unchanged' && tools),
    ...(listName && { [LIST_VARIABLE]: listName }),
    ...(teams && { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' }),
  }
  return Object.keys(env).length > 0 ? JSON.stringify({ env }) : undefined
}

export interface SessionStart {
  id: string
  resume: boolean
}

function commonArguments(options: LaunchOptions, { flags }: Capabilities, session: SessionStart): string[] {
  const valued = (flag: string, value: string | undefined) => (value && flags.includes(flag) ? [flag, value] : [])
  return [
    ...[session.resume ? '--resume' : '--session-id', session.id],
    ...valued('--model', options.model),
    ...valued('--permission-mode', options.mode),
    ...valued('--settings', settingsFor(options)),
    ...valued('--append-system-prompt', options.askForList ? LIST_REQUEST : undefined),
  ]
}

export function conversationArguments(options: LaunchOptions, capabilities: Capabilities, session: SessionStart) {
  return [
    ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
    // Every version takes this flag, though none lists it. Without it the CLI denies by itself.
    ...['--permission-prompt-tool', 'stdio'],
    ...WANTED_FLAGS.filter((flag) => capabilities.flags.includes(flag)),
    ...commonArguments(options, capabilities, session),
  ]
}

/** The prompt is an argument, never typed: a dialog such as "Trust this folder?" would take the keys. */
export function terminalArguments(
  options: LaunchOptions,
  capabilities: Capabilities,
  session: SessionStart,
  prompt?: string,
) {
  // Even after `--`, a single word such as `update` would be taken for a subcommand.
  const last = prompt === undefined ? [] : ['--', /^[\w-]+$/.test(prompt) ? `${prompt} ` : prompt]
  return [...commonArguments(options, capabilities, session), ...last]
}
