// The verbs that start and steer a run.
import { InvalidArgumentError, type Command } from 'commander'
import { PARALLEL } from '../../core/limits'
import { RUN_ACTS, TASK_ACTS, type RunAct, type TaskAct } from '../../core/runs/info'
import { modeNamed } from '../start-flags'

interface Limits {
  parallel?: number
  /** Null for none. */
  limit?: number | null
}

export interface RunFlags extends Limits {
  setup?: string
  check?: string
  branch?: string
  model?: string
  permissionMode?: string
  review?: boolean
  uncommitted?: boolean
  tasks?: string[]
}

export type RunVerb =
  | ({ verb: 'run-list'; agent: string } & RunFlags)
  | ({ verb: 'run'; agent: string; act?: RunAct | TaskAct; task?: string } & Limits)

function parallel(typed: string): number {
  if (/^\d+$/.test(typed) && Number(typed) >= 1 && Number(typed) <= PARALLEL.max) return Number(typed)
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${PARALLEL.max}.`)
}

function dollars(typed: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(typed)?.[1]
  if (!Number(amount)) throw new InvalidArgumentError('It must be a number of US dollars, above 0.')
  return Number(amount)
}

function someText(typed: string): string {
  if (typed.trim() === '') throw new InvalidArgumentError('It must not be empty.')
  return typed
}

export const isTaskAct = (act: string | undefined): act is TaskAct => TASK_ACTS.some((some) => some === act)

export function addRunVerbs(
  onHost: (name: string, description: string, example: string, more: string) => Command,
  take: (verb: RunVerb) => void,
): void {
  const withLimits = (command: Command) =>
    command
      .argument('<agent>')
      .option('--parallel <n>', `how many tasks are worked on at once; a run begins with ${PARALLEL.usual}`, parallel)
      .option('--limit <dollars>', 'pause once the workers have spent this much', dollars)

  withLimits(
    onHost(
      'run-list',
      "run an agent's list: a worker and a worktree for each task, merged into a new branch, whose name is printed",
      'taskdeck agent run-list api --setup "npm ci" --check "npm test" && taskdeck agent wait api',
      'It returns once the run has begun. Your checkout, index and current branch are not touched.',
    ),
  )
    .option('--setup <command>', 'run once in each fresh worktree', someText)
    .option('--check <command>', 'a task is merged only if this exits with 0', someText)
    .option('--branch <name>', 'the branch to make, from the current commit', someText)
    .option('--model <model>', "the workers' model, if not the agent's", someText)
    .option('--permission-mode <mode>', "the workers' permission mode, if not the agent's", modeNamed)
    .option('--review', 'hold each task that has passed until you merge it')
    .option('--uncommitted', 'start from the files as they are now, and not from the last commit')
    .option('--tasks <ids>', 'only these, such as 1,2,5', (typed) =>
      someText(typed)
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .action((agent: string, flags: RunFlags) => take({ verb: 'run-list', agent, ...flags }))

  const run = withLimits(
    onHost(
      'run',
      "print how an agent's run stands, or steer it",
      'taskdeck agent run api retry 3',
      `${RUN_ACTS.join(', ')} are for the run. ${TASK_ACTS.join(', ')} are for one task.`,
    ),
  )
  run
    .addArgument(run.createArgument('[action]').choices([...RUN_ACTS, ...TASK_ACTS]))
    .argument('[task]')
    .option('--no-limit', 'take the spending limit away')
    .action((agent: string, act: RunAct | TaskAct | undefined, task: string | undefined, flags: object) => {
      if (isTaskAct(act) !== (task !== undefined)) run.error(`error: ${act} ${task ? 'takes no' : 'needs a'} task`)
      const { limit, ...others } = flags as { limit?: number | false }
      take({ verb: 'run', agent, act, task, ...others, limit: limit === false ? null : limit })
    })
}
