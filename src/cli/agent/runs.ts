// `taskdeck agent run-list` and `run`.
import { PARALLEL } from '../../core/limits'
import { RUN_TASK_WORDS } from '../../core/runs/info'
import { oneLine } from '../../core/text'
import { isTaskAct, type RunVerb } from './run-arguments'
import { asTable } from './table'
import { warn, type Target } from './target'

type Given<Name> = Extract<RunVerb, { verb: Name }>

export async function runList(verb: Given<'run-list'>, target: Target): Promise<void> {
  const { parallel = PARALLEL.usual, setup, check, model, permissionMode: mode, review, limit } = verb
  const client = await target.connect()
  const { branch, notes } = await client.ask({
    type: 'start-run',
    agentId: await client.ask({ type: 'find-agent', text: verb.agent }),
    options: {
      parallel,
      setup,
      check,
      model,
      mode,
      branch: verb.branch,
      holdsForReview: review,
      limitUsd: limit ?? undefined,
    },
    taskIds: verb.tasks,
    includesUncommitted: verb.uncommitted,
    isScripted: true,
  })
  notes.forEach(warn)
  console.log(oneLine(branch))
}

export async function steerRun(
  { agent, act, task = '', parallel, limit }: Given<'run'>,
  target: Target,
): Promise<void> {
  const client = await target.connect()
  const agentId = await client.ask({ type: 'find-agent', text: agent })
  // First, so that one command can raise the limit and resume.
  if (parallel !== undefined || limit !== undefined)
    await client.ask({ type: 'change-run', agentId, parallel, limitUsd: limit })
  if (isTaskAct(act)) return client.ask({ type: 'steer-task', agentId, taskId: task, act })
  if (act) return client.ask({ type: 'steer-run', agentId, act })

  const { name, run } = (await client.ask({ type: 'list-agents' })).find(({ id }) => id === agentId) ?? {}
  if (!run) throw new Error(`${name ?? agent} has no run.`)
  console.log(oneLine(`${run.state} on ${run.branch}, $${run.costUsd.toFixed(2)}. ${run.why ?? ''}`))
  const rows = run.tasks.map(({ id, state, title, detail, why }) => [
    id,
    RUN_TASK_WORDS[state],
    title,
    why ?? detail ?? '',
  ])
  console.log(asTable([['TASK', 'STATE', 'TITLE', 'NOTE'], ...rows]))
}
