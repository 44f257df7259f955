import { Command, CommanderError } from 'commander'
import { description, version } from '../../package.json'

export type WindowInvocation =
  { type: 'open' } | { type: 'start'; folder: string; prompt?: string; todos: boolean } | { type: 'demo' }

export type Invocation =
  | WindowInvocation
  | { type: 'tasks'; path: string; json: boolean }
  /** Help, the version or wrong usage: there is only something to say. */
  | { type: 'print'; text: string; status: number }

/** Carries the command's arguments to the app. On its command line, Chromium would act on some of them. */
export const ARGUMENTS_VARIABLE = 'TASKDECK_ARGUMENTS'

export const EXIT_UNREADABLE = 1
export const EXIT_USAGE = 2

export const opensWindow = (invocation: Invocation): invocation is WindowInvocation =>
  invocation.type !== 'tasks' && invocation.type !== 'print'

export function parseArguments(args: string[]): Invocation {
  let invocation: Invocation = { type: 'open' }
  let text = ''
  const collect = (more: string) => (text += more)

  const program = new Command('taskdeck')
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: collect, writeErr: collect })
    .showHelpAfterError('Run taskdeck --help to see what it takes.')
    .enablePositionalOptions()
    .argument('[folder]', 'start an agent in this folder')
    .option('--prompt <text>', "the agent's first message")
    .option('--todos', 'give the agent TodoWrite in place of the Task tools')
    .action((folder: string | undefined, { prompt, todos = false }: { prompt?: string; todos?: boolean }) => {
      if (prompt?.trim() === '') program.error('error: --prompt needs some text')
      if (folder !== undefined || prompt || todos) invocation = { type: 'start', folder: folder ?? '.', prompt, todos }
    })

  program
    .command('demo')
    .description('replay a few made-up agents; needs no account')
    .action(() => void (invocation = { type: 'demo' }))

  program
    .command('tasks')
    .description('print the task lists in a log, with no window')
    .argument('<log>', 'a Claude Code stream log, or - for standard input')
    .option('--json', 'print one JSON object')
    .action((path: string, { json = false }: { json?: boolean }) => void (invocation = { type: 'tasks', path, json }))

  try {
    program.parse(args, { from: 'user' })
    return invocation
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    return { type: 'print', text, status: error.exitCode === 0 ? 0 : EXIT_USAGE }
  }
}
