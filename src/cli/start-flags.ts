// The flags that start an agent, with a window or without.
import { InvalidArgumentError, Option, type Command } from 'commander'
import { ALL_MODES, canonicalMode } from '../core/launch/modes'
import { MAX_LIST_NAME, WORKTREE_NAME } from '../core/limits'

export interface StartFlags {
  prompt?: string
  terminal?: boolean
  conversation?: boolean
  worktree?: string
  todos?: boolean
  list?: string
  team?: boolean
  checkpoints?: boolean
  trust?: boolean
  permissionMode?: string
  name?: string
  host?: string
}

function machineName(typed: string): string {
  if (!/^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(typed)) throw new InvalidArgumentError('It must be one word that ssh takes.')
  return typed
}

export function modeNamed(typed: string): string {
  if (!ALL_MODES.includes(canonicalMode(typed)))
    throw new InvalidArgumentError(`It must be one of ${ALL_MODES.join(', ')}.`)
  return canonicalMode(typed)
}

export const hostOption = () =>
  new Option('--host <host>', 'on this machine, as ssh names it; a relative folder starts at home there').argParser(
    machineName,
  )

export const withStartFlags = (command: Command) =>
  command
    .option('--prompt <text>', "the agent's first message")
    .option('--terminal', "run Claude Code's own terminal interface")
    .addOption(
      new Option('--conversation', 'run it as a conversation, whatever the settings say').conflicts([
        'terminal',
        'team',
      ]),
    )
    .option('--todos', 'give the agent TodoWrite in place of the Task tools')
    .option('--list <name>', 'put the agent on a task list that others can share')
    .option('--team', 'let the agent lead a team; implies --terminal')
    .option('--worktree <name>', 'work in a git worktree of this name, on a branch of its own')
    .option('--checkpoints', 'record what each task changes, whatever the settings say')
    .option('--no-checkpoints', 'record no checkpoints, and add no hooks for them')
    .option('--trust', 'trust the folder: its hooks and MCP servers run, and its allow rules apply')
    .option('--permission-mode <mode>', ALL_MODES.join(', '), modeNamed)
    .option('--name <text>', "the tab's name")
    .addOption(hostOption())

/** Why these flags cannot be used, if so. */
export function faultOf({ prompt, list, name, todos, team, worktree }: StartFlags): string | undefined {
  if (prompt?.trim() === '') return '--prompt needs some text'
  if (name?.trim() === '') return '--name needs some text'
  if (list?.trim() === '') return '--list needs a name'
  if ((list?.length ?? 0) > MAX_LIST_NAME) return `--list takes at most ${MAX_LIST_NAME} characters`
  if (list && todos) return 'TodoWrite lists cannot be shared; leave out --todos or --list'
  if (team && todos) return 'a team shares a Task list; leave out --todos or --team'
  return WORKTREE_NAME.pattern.test(worktree ?? 'none') ? undefined : `--worktree ${WORKTREE_NAME.rule}`
}
