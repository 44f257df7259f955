// Whether a lead's list can be run, and what a run of it would start from.
import { relative, join } from 'node:path'
import { hasWorkToLose, isClaude } from '../../core/agent/status'
import { BYPASS } from '../../core/launch/modes'
import { PARALLEL } from '../../core/limits'
import type { RunPreview } from '../../core/runs/info'
import { planOf } from '../../core/runs/plan'
import { steeringOf } from '../../core/steering/edits'
import { isAttended } from '../../core/tasks/attribution'
import { TODOS_SOURCE, type Task, type TaskList } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
import { branchOf, mainRootOf } from '../git/checkout'
import { findRepository, gitOn, headCommit, type Repository } from '../git/repository'
import { checkIdentity, freeBranchName, uncommittedPaths } from '../git/run-branch'
import type { Environment } from '../system/environment'
import type { Tab } from '../tabs/tab'
import { whyNotTrusted } from '../trust/admission'
import type { Runs } from './runs'

const MAX_PATHS_NAMED = 5

export interface Survey {
  list: TaskList
  /** `in-place`: in its own folder. `moved`: as a copy, which the lead goes on with. `copied`: as a copy beside the lead. */
  way: 'in-place' | 'moved' | 'copied'
  repository: Repository
  /** The lead's folder in the main checkout, under which options are remembered. */
  project: string
  head: string
  uncommitted: string[]
  /** The open tasks that nobody else has. */
  taskIds: string[]
}

function checkLead(lead: Tab, runs: Runs): void {
  const { info, name } = lead
  const last = runs.of(lead)
  if (lead.demo && !lead.demo.run) throw new Error('A demo calls no model, and this list has no workers to replay.')
  if (!isClaude(info) || info.cannotResume)
    throw new Error(`Only the list of an agent that Taskdeck runs can be run. ${info.cannotResume ?? ''}`.trim())
  if (lead.worker) throw new Error(`${name} is a worker of a run itself.`)
  if (last && last.state.life.state !== 'ended')
    throw new Error(`${name} has a run already, on the branch ${last.state.options.branch}. Finish that one first.`)
}

function wayFor(lead: Tab, list: TaskList, runs: Runs): Survey['way'] {
  if (steeringOf(lead.info, list) === 'folder') {
    const isOnIt = ({ listKey, info }: Runs['all'][number]) => listKey === list.key && info.acts.length > 0
    const other = runs.all.find(isOnIt)
    if (other) throw new Error(`${other.lead.name} is running this list already.`)
    return 'in-place'
  }
  if (list.source !== TODOS_SOURCE || list.subagent || !list.current) return 'copied'
  if (hasWorkToLose(lead.info))
    throw new Error(`${lead.name} is at work, and may yet write its list again. Wait for it, or interrupt it.`)
  return 'moved'
}

function freeTasks(lead: Tab, list: TaskList): string[] {
  const isFree = (task: Task) =>
    (!task.owner || lead.names.includes(task.owner)) && !(task.status === 'in_progress' && isAttended(task, list))
  return [...planOf(list.tasks).open.values()].filter(isFree).map(({ id }) => id)
}

/** With no `listId`, it is of the main list. Throws a refusal for the user. */
export async function survey(lead: Tab, listId: string | undefined, runs: Runs, env: Environment): Promise<Survey> {
  const { session } = lead.need('claude')
  await session.loaded
  checkLead(lead, runs)
  await session.linked.refresh()
  const list = listId === undefined ? mainList(lead.lists) : lead.lists.find(({ id }) => id === listId)
  if (!list) throw new Error(`${lead.name} has no ${listId === undefined ? '' : 'such '}task list.`)
  if (planOf(list.tasks).open.size === 0) throw new Error('There is no open task to run.')
  const way = wayFor(lead, list, runs)

  const distrust = !lead.isDemo && (await whyNotTrusted(session.owner, env, runs.tabs.services.trust))
  if (distrust) throw new Error(distrust)
  const repository = await findRepository(lead.demo?.project?.folder ?? session.startFolder, env)
  if ('why' in repository) throw new Error(`A run needs git, for its branch and worktrees. ${repository.why}`)
  const git = gitOn(repository, env)
  const [head, uncommitted, mainRoot] = await Promise.all([
    headCommit(git),
    uncommittedPaths(git),
    mainRootOf(repository),
    checkIdentity(git),
  ])
  if (!head) throw new Error(`${repository.root} has no commit yet, for a run to start from.`)
  const project = join(mainRoot, relative(repository.root, repository.folder))
  return { list, way, repository, project, head, uncommitted, taskIds: freeTasks(lead, list) }
}

/** Workers never skip permissions because their lead does, and cannot work in plan mode. */
export function choicesOf(lead: Tab): { model?: string; mode?: string } {
  const { model, mode } = lead.need('claude').tab().options
  return { model, mode: mode === BYPASS || mode === 'plan' ? undefined : mode }
}

export function notesOn({ list, way, taskIds }: Survey, lead: Tab): string[] {
  const { open } = planOf(list.tasks)
  const taken = open.size - taskIds.length
  return [
    way === 'moved' && `The list is first copied to a named list, and ${lead.name} is restarted on that.`,
    way === 'copied' && 'The list is first copied to a named list.',
    taken > 0 &&
      `${taken === 1 ? '1 task is' : `${taken} tasks are`} left out, since another agent has ${taken === 1 ? 'it' : 'them'}.`,
  ].filter((note) => note !== false)
}

export async function previewRun(lead: Tab, listId: string, runs: Runs, env: Environment): Promise<RunPreview> {
  const found = await survey(lead, listId, runs, env)
  const { repository, project, head, uncommitted, taskIds } = found
  const last = runs.remembered.of(project)
  const branch = await freeBranchName(gitOn(repository, env), last?.branch)
  return {
    options: { ...(last ?? { parallel: PARALLEL.usual, ...choicesOf(lead) }), branch },
    taskIds,
    from: (await branchOf(repository)) ?? head.slice(0, 7),
    uncommitted: { count: uncommitted.length, paths: uncommitted.slice(0, MAX_PATHS_NAMED) },
    notes: notesOn(found, lead),
  }
}
