import { Command, CommanderError, Option } from 'commander'
import { description, version } from '../../package.json'
import { HOOK_COMMAND, REAP_COMMAND } from '../core/launch/wiring'
import { addVerbs, namesVerb, type Verb } from './agent/arguments'
import { faultOf, withStartFlags, type StartFlags } from './start-flags'

export type StartInvocation = { folder: string } & StartFlags

export type WindowInvocation =
  | { type: 'show' }
  | ({ type: 'start' } & StartInvocation)
  | { type: 'watch'; target: string }
  | { type: 'run'; command: string[] }
  | { type: 'demo' }

const OUTPUT_FORMATS = ['text', 'line', 'markdown', 'json'] as const

export interface TasksInvocation {
  type: 'tasks'
  path?: string
  sessionId?: string
  format: (typeof OUTPUT_FORMATS)[number]
  watch: boolean
}

export type Invocation =
  | WindowInvocation
  | TasksInvocation
  | ({ type: 'agent' } & Verb)
  | { type: 'mcp'; isWorker: boolean }
  | { type: 'doctor'; json: boolean }
  | { type: 'subagent-hook' }
  | { type: 'end-orphan'; mark: string; pid?: number }
  /** Help, the version or wrong usage: there is only something to say. */
  | { type: 'print'; text: string; status: number }

/** Carries the command's arguments to the app. On its command line, Chromium would act on some of them. */
export const ARGUMENTS_VARIABLE = 'TASKDECK_ARGUMENTS'

export const EXIT_UNREADABLE = 1
export const EXIT_USAGE = 2

const AFTER_HELP = `
Examples:
  taskdeck                               open the app
  taskdeck . --prompt "Fix the build"    start an agent in this folder
  taskdeck code/api --host build         start one on another machine
  taskdeck agent --help                  drive agents from a script
  taskdeck run -- python agent.py        follow another program's list
  taskdeck tasks --format markdown       print the list for a pull request

Variables:
  TASKDECK_HOME      Taskdeck's data folder (default: the platform's)
  TASKDECK_CLAUDE    the program to run (default: the setting, or claude)
  TASKDECK_SSH       the command line to use in place of ssh
  CLAUDE_CONFIG_DIR  Claude Code's folder (default: ~/.claude)

Exit status: 0 done; 1 something is unreadable or missing; 2 wrong usage.
Each command has its own --help. In the app, ${process.platform === 'darwin' ? '⌘/' : 'F1'} lists the keys.`

export const opensWindow = (invocation: Invocation): invocation is WindowInvocation =>
  ['show', 'start', 'watch', 'run', 'demo'].includes(invocation.type)

export function parseArguments(args: string[]): Invocation {
  let invocation: Invocation = { type: 'show' }
  let text = ''
  const collect = (more: string) => (text += more)

  const program = new Command('taskdeck')
    .description(description)
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', AFTER_HELP)
    .exitOverride()
    .configureOutput({ writeOut: collect, writeErr: collect })
    .showHelpAfterError('Run taskdeck --help to see what it takes.')
    .enablePositionalOptions()

  withStartFlags(program)
    .argument('[folder]', 'start an agent in this folder')
    .action((folder: string | undefined, flags: StartFlags) => {
      const fault = faultOf(flags)
      if (fault) program.error(`error: ${fault}`)
      if (folder !== undefined || Object.keys(flags).length > 0)
        invocation = { type: 'start', folder: folder ?? '.', ...flags }
    })

  // Anywhere else, the word is a folder or a flag's value.
  if (namesVerb(args) || !args.includes('agent')) {
    const agent = program.command('agent').description('start, follow and stop agents, with no window')
    if (namesVerb(args)) addVerbs(agent, (verb) => (invocation = { type: 'agent', ...verb }))
  }

  program
    .command('open')
    .description('watch a log or a session in a tab')
    .argument('<log-or-session-id>')
    .action((target: string) => void (invocation = { type: 'watch', target }))

  program
    .command('run')
    .description('run any program in a tab, and follow the task list that it prints')
    .usage('-- <command...>')
    .argument('<command...>')
    .passThroughOptions()
    .action((command: string[]) => {
      if (command[0]?.trim() === '') program.error('error: run needs a program')
      invocation = { type: 'run', command }
    })

  program
    .command('demo')
    .description('replay a few made-up agents; needs no account')
    .action(() => void (invocation = { type: 'demo' }))

  program
    .command('tasks')
    .description("print task lists; with no source, the current folder's latest unfinished one")
    .argument('[path]', 'a log, a todos file, a list folder, a Claude folder, or - for standard input')
    .option('--session <id>', "print this session's lists")
    .addOption(
      new Option('--format <format>', 'a checklist, one line for a status bar, Markdown or JSON').choices(
        OUTPUT_FORMATS,
      ),
    )
    .option('--json', 'print one JSON object; short for --format json')
    .option('--watch', 'keep running, and print again at each change')
    .action(
      (
        path: string | undefined,
        flags: { session?: string; json?: boolean; format?: TasksInvocation['format']; watch?: boolean },
      ) => {
        const { session: sessionId, json, format = json ? 'json' : 'text', watch = false } = flags
        if (json && format !== 'json') program.error('error: give --json or --format, not both')
        if (path !== undefined && sessionId !== undefined) program.error('error: give a path or --session, not both')
        invocation = { type: 'tasks', path, sessionId, format, watch }
      },
    )

  program
    .command('mcp')
    .description('serve todo_write and todo_read to an MCP client, over standard input and output')
    .addOption(new Option('--worker').hideHelp())
    .action(({ worker = false }: { worker?: boolean }) => void (invocation = { type: 'mcp', isWorker: worker }))

  program
    .command('doctor')
    .description('say what was found, what is missing, and what to do')
    .option('--json', 'print one JSON object')
    .action(({ json = false }: { json?: boolean }) => void (invocation = { type: 'doctor', json }))

  program.command(HOOK_COMMAND, { hidden: true }).action(() => void (invocation = { type: 'subagent-hook' }))

  program.command(`${REAP_COMMAND} <mark> [pid]`, { hidden: true }).action((mark: string, pid?: string) => {
    if (pid !== undefined && !(Number(pid) > 1)) program.error('error: that is no process id')
    invocation = { type: 'end-orphan', mark, pid: Number(pid) || undefined }
  })

  try {
    program.parse(args, { from: 'user' })
    return invocation
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    return { type: 'print', text, status: error.exitCode === 0 ? 0 : EXIT_USAGE }
  }
}
