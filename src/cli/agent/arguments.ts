import { InvalidArgumentError, Option, type Command } from 'commander'
import { HOLD_VERB } from '../../core/launch/holds'
import { OUTCOMES, type Outcome } from '../../core/runs/info'
import { faultOf, hostOption, withStartFlags, type StartFlags } from '../start-flags'
import { addRunVerbs, type RunVerb } from './run-arguments'
import type { Finish } from './finish'

export interface OnChanges {
  agent: string
  task?: string
  include?: string[]
  message?: string
  file?: string
  back?: boolean
}

export type Verb = { host?: string } & (
  | ({ verb: 'start'; folder: string } & StartFlags)
  | { verb: 'list'; json?: boolean }
  | { verb: 'send'; agent: string; text: string }
  | { verb: 'wait'; agent: string; timeout?: number }
  | { verb: 'answer'; agent: string; isAllowed: boolean }
  | { verb: 'log'; agent: string; follow?: boolean }
  /** With no agent, all of them. */
  | { verb: 'stop'; agent?: string }
  | ({ verb: 'diff' | 'commit' | 'undo' } & OnChanges)
  | RunVerb
  | ({ verb: 'finish' } & Finish)
  | { verb: 'restart-host' }
  | { verb: typeof HOLD_VERB }
)

const AFTER_HELP = `
AGENT is an id, the start of only one, a name or a title. None of these needs a display.

Example:
  id=$(taskdeck agent start ~/code/api --prompt "Add rate limiting" --permission-mode acceptEdits)
  taskdeck agent wait "$id" --timeout 3600
  taskdeck agent log "$id"
  taskdeck agent stop "$id"

Exit status: 0 done; 1 refused, with the cause on standard error; 2 wrong usage.
Each verb has its own --help.`

/** With no verb, `taskdeck agent` opens a folder of that name. */
export const namesVerb = ([first, second]: string[]) =>
  first === 'agent' && second !== undefined && (!second.startsWith('-') || ['-h', '--help'].includes(second))

function seconds(typed: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(typed)) throw new InvalidArgumentError('It must be a number of seconds.')
  return Number(typed)
}

export function addVerbs(agent: Command, take: (verb: Verb) => void): void {
  type Where = Pick<Verb, 'host'>
  const verb = (name: string, description: string, example: string, more = '') =>
    agent
      .command(name)
      .description(description)
      .showHelpAfterError(`Run taskdeck agent ${name} --help to see what it takes.`)
      .addHelpText('after', `${more && `\n${more}\n`}\nExample:\n  ${example}`)
  const onHost = (...about: Parameters<typeof verb>) => verb(...about).addOption(hostOption())
  agent.addHelpText('after', AFTER_HELP).showHelpAfterError('Run taskdeck agent --help to see what it takes.')

  withStartFlags(
    verb(
      'start',
      'start an agent with no window, and print its id',
      'taskdeck agent start . --name docs --prompt "Update the manual"',
      'It returns once the agent has taken the prompt. A folder that would run code needs --trust.',
    ),
  )
    .argument('[folder]', 'where it works', '.')
    .action((folder: string, flags: StartFlags) => {
      const fault = faultOf(flags)
      if (fault) agent.error(`error: ${fault}`)
      take({ verb: 'start', folder, ...flags })
    })

  onHost('list', 'print every agent, and whether it runs', "taskdeck agent list --json | jq -r '.agents[].status'")
    .option('--json', 'print one JSON object')
    .action((flags: Where) => take({ verb: 'list', ...flags }))

  onHost(
    'send',
    'send a message; an agent that has stopped is resumed',
    'git diff | taskdeck agent send docs -',
    'It returns once the agent has taken the message, or has it in its queue.',
  )
    .argument('<agent>')
    .argument('<text>', 'the message, or - for standard input')
    // A message may begin with a dash, as a list does. One word that looks like a flag is more likely a mistake.
    .allowUnknownOption()
    .action((name: string, text: string, flags: Where) => {
      const flag = [name, text].find((word) => /^--?[a-z]\S*$/i.test(word))
      if (flag && !agent.args.includes('--')) agent.error(`error: unknown option '${flag}'`)
      if (text.trim() === '') agent.error('error: send needs some text')
      take({ verb: 'send', agent: name, text, ...flags })
    })

  onHost(
    'wait',
    'wait until the agent is not working, and print how it stands',
    'taskdeck agent wait docs --timeout 600',
    'Exit status: 0 idle or ended; 1 failed; 3 it needs you; 124 timed out.',
  )
    .argument('<agent>')
    .option('--timeout <seconds>', 'give up after this long', seconds)
    .action((name: string, flags: Where) => take({ verb: 'wait', agent: name, ...flags }))

  onHost(
    'answer',
    'answer the permission request that waits, and print it',
    'taskdeck agent answer docs allow',
    'It is refused inside an agent, so that none approves its own request by accident.',
  )
    .argument('<agent>')
    .addArgument(agent.createArgument('<answer>').choices(['allow', 'deny']))
    .action((name: string, answer: string, flags: Where) =>
      take({ verb: 'answer', agent: name, isAllowed: answer === 'allow', ...flags }),
    )

  onHost('log', 'print the conversation as plain text', 'taskdeck agent log docs --follow')
    .argument('<agent>')
    .option('--follow', 'go on printing until the agent has stopped')
    .action((name: string, flags: Where) => take({ verb: 'log', agent: name, ...flags }))

  onHost('stop', "end an agent's process, and keep its tab", 'taskdeck agent stop --all')
    .argument('[agent]')
    .option('--all', 'stop every agent of the machine, and its host')
    .action((name: string | undefined, { all = false, host }: Where & { all?: boolean }) => {
      if (all === (name !== undefined)) agent.error('error: give an agent or --all')
      take({ verb: 'stop', agent: name, host })
    })

  const onChanges = (name: 'diff' | 'commit' | 'undo', description: string, example: string, more: string) =>
    onHost(name, description, example, `TASK is an id in the agent's list, as agent list --json prints it. ${more}`)
      .argument('<agent>')
      .argument(name === 'undo' ? '<task>' : '[task]')
      .option(
        '--include <path>',
        "add a file that may be another's, by its path from the repository's root; can be repeated",
        (path, paths: string[] = []) => [...paths, path],
      )
      .action((agentName: string, task: string | undefined, flags: Pick<OnChanges, 'message'>) => {
        if (flags.message !== undefined && (task === undefined || flags.message.trim() === ''))
          agent.error('error: --message needs some text, and a task')
        take({ verb: name, agent: agentName, task, ...flags })
      })

  onChanges(
    'diff',
    'print what a task changed, as a patch that git apply takes',
    'taskdeck agent diff docs 2 | git apply --stat',
    'With none, it is all that the agent changed.',
  )
  onChanges(
    'commit',
    "commit a task's changes and nothing else, and print each commit",
    'taskdeck agent commit docs',
    'With none, each completed task gets a commit.\nIt waits until the agent is not writing.',
  ).option('-m, --message <text>', "in place of the task's title")
  onChanges(
    'undo',
    "take a task's changes out of the files, and keep later work",
    'taskdeck agent undo docs 2',
    'It waits until the agent is not writing.',
  )
    .option('--file <path>', "only this file, by its path from the repository's root")
    .addOption(new Option('--back', 'bring back what was last undone of the task').conflicts(['file', 'include']))

  addRunVerbs(onHost, take)

  onHost(
    'finish',
    "merge, keep or discard the branch of an agent's run or worktree, and remove its worktrees",
    'taskdeck agent finish docs merge',
    'A merge goes into your current branch, and is all or nothing.',
  )
    .argument('<agent>')
    .addArgument(agent.createArgument('<outcome>').choices(OUTCOMES))
    .option('--force', 'go on even if work that is not merged would be lost')
    .option(
      '-m, --message <text>',
      "for the commit of what a worktree has not committed, in place of the agent's title",
    )
    .action((name: string, outcome: Outcome, flags: Pick<Finish, 'message'>) => {
      if (flags.message?.trim() === '') agent.error('error: --message needs some text')
      take({ verb: 'finish', agent: name, outcome, ...flags })
    })

  agent.command(HOLD_VERB, { hidden: true }).action(() => take({ verb: HOLD_VERB }))

  onHost(
    'restart-host',
    'after an upgrade, end the old host once its agents are idle',
    'taskdeck agent restart-host --host build',
  ).action((flags: Where) => take({ verb: 'restart-host', ...flags }))
}
