// Starts a run. All that can refuse it comes before anything is changed.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { isLiveTerminal } from '../../core/agent/status'
import { defined } from '../../core/json'
import type { Log } from '../../core/log/log'
import type { FieldsOf, ResultOf } from '../../core/protocol/requests'
import { leadNotice } from '../../core/runs/messages'
import type { RunState, RunTask } from '../../core/runs/model'
import { forecast, planOf, renumbered, withBlockers } from '../../core/runs/plan'
import { taskOn } from '../../core/runs/scheduler'
import type { Task } from '../../core/tasks/model'
import { clip, messageOf, plural } from '../../core/text'
import { findClaude } from '../claude/find-claude'
import { taskFolderPath } from '../claude/task-folder'
import { gitOn } from '../git/repository'
import { checkBranchName, commitUncommitted, createBranch, freeBranchName } from '../git/run-branch'
import type { RunSetting } from '../storage/run-store'
import type { Environment } from '../system/environment'
import { realFolder } from '../system/files'
import { inTurns } from '../system/in-turn'
import { startLike } from '../tabs/start-on-task'
import { inFolderOf } from '../tabs/steering'
import type { Tab } from '../tabs/tab'
import { sendOnBehalf } from '../tabs/untold'
import type { Runs } from './runs'
import { ourServerAmong, probeServer } from './server-probe'
import { choicesOf, notesOn, survey, type Survey } from './survey'

type Wanted = Omit<FieldsOf<'start-run'>, 'agentId'>

const MAX_REQUEST = 20_000

/** The second of two starts, as from a double click, must find the first. */
const inTurn = inTurns()

/** The user's first message and, if the plan was made later, the one that led to it. */
function requestIn({ entries, firstPrompt }: Log): string | undefined {
  const live = entries.filter(({ parentCallId, abandonedWith }) => !parentCallId && abandonedWith === undefined)
  const planned = live.findLastIndex((entry) => entry.kind === 'tool' && /^(TaskCreate|TodoWrite)$/.test(entry.name))
  const latest = live.slice(0, planned + 1).findLast((entry) => entry.kind === 'prompt')
  const texts = new Set([firstPrompt, latest?.kind === 'prompt' ? latest.text : undefined])
  return [...texts].flatMap((text) => (text ? clip(text, MAX_REQUEST) : [])).join('\n\nLater:\n') || undefined
}

async function checkServer(lead: Tab, folder: string, runs: Runs, env: Environment): Promise<void> {
  const { own, settings } = runs.tabs.services
  const installation = await findClaude(env, settings.current.claudeProgram)
  if (ourServerAmong(lead.info.facts.servers)?.status === 'connected') return
  await probeServer({ ...installation, own, folder }, lead.need('claude').tab().options.extraArguments)
}

/** Blockers are taken away first, so that turning an edge round makes no cycle on the way. */
async function writeBlockers(lead: Tab, before: Task[], after: Task[]): Promise<void> {
  const lacking = (tasks: Task[], from: Task[]) =>
    tasks.map(({ id, blockedBy }) => ({
      id,
      ids: blockedBy.filter((other) => !taskOn(from, id)?.blockedBy.includes(other)),
    }))
  const edits = [
    ...lacking(before, after).map(({ id, ids }) => ({ id, block: [], unblock: ids })),
    ...lacking(after, before).map(({ id, ids }) => ({ id, block: ids, unblock: [] })),
  ].filter(({ block, unblock }) => block.length + unblock.length > 0)
  await inFolderOf(lead, async (folder) => {
    for (const edit of edits) await folder.edit({ type: 'change', fields: {}, ...edit })
  })
}

/** Gives the list's key, and its tasks and the chosen ones as they are on it. */
async function putInFolder(lead: Tab, { list, way }: Survey, tasks: Task[], chosen: string[], runId: string) {
  if (way === 'in-place') {
    await writeBlockers(lead, list.tasks, tasks)
    // A file may have its owner under a former name.
    const filed = lead.source.fold.lists.find(({ id }) => id === list.id)?.tasks ?? tasks
    return { listKey: list.key, tasks: filed, chosen }
  }
  const listKey = `run-${runId}`
  const copy = renumbered(tasks)
  const { writeList } = await import('../lists/task-writer')
  await writeList(taskFolderPath(lead.need('claude').session.owner.claudeFolder, listKey), copy.tasks)
  if (way === 'moved') lead.need('controls').moveToList(listKey)
  return { listKey, tasks: copy.tasks, chosen: chosen.flatMap((id) => copy.ids.get(id) ?? []) }
}

function firstTasks(tasks: Task[], chosen: string[]): Pick<RunState, 'tasks' | 'leftOut'> {
  const wanted = new Set(chosen)
  const open = [...planOf(tasks).open.values()]
  const joining = open.filter(({ id }) => wanted.has(id))
  const entryOf = ({ id, owner, status }: Task): [string, RunTask] => [
    id,
    { stage: { kind: 'waiting' }, seen: { owner, status } },
  ]
  return {
    tasks: Object.fromEntries(joining.map(entryOf)),
    leftOut: open.flatMap(({ id }) => (wanted.has(id) ? [] : id)),
  }
}

/** Resolves to what the user should know of it. */
async function tellLead(lead: Tab, text: string): Promise<string[]> {
  const isPasted = isLiveTerminal(lead.info)
  return sendOnBehalf(lead, text).then(
    () => (isPasted ? [`Press Enter in the terminal of ${lead.name}, to tell it of the run.`] : []),
    (error: unknown) => {
      lead.untold = [...lead.untold, text]
      return [`${lead.name} has not been told of the run. ${messageOf(error)}`]
    },
  )
}

async function start(lead: Tab, wanted: Wanted, runs: Runs, env: Environment): Promise<ResultOf<'start-run'>> {
  const found = await survey(lead, wanted.listId, runs, env)
  const { list, way, repository, head, uncommitted } = found
  const git = gitOn(repository, env)
  const planned = withBlockers(list.tasks, wanted.blockedBy ?? {})
  const taskIds = wanted.taskIds ?? found.taskIds
  const unknown = [...taskIds, ...Object.keys(wanted.blockedBy ?? {})].find((id) => !taskOn(planned, id))
  if (unknown !== undefined) throw new Error(`The list has no task ${unknown}.`)
  const { refusal } = forecast(planned, taskIds, wanted.options.parallel)
  if (refusal) throw new Error(refusal)
  const branch = wanted.options.branch?.trim() ?? (await freeBranchName(git))
  const options = { ...(wanted.isScripted && choicesOf(lead)), ...defined(wanted.options), branch }
  await Promise.all([checkBranchName(git, branch), lead.isDemo || checkServer(lead, repository.folder, runs, env)])

  const id = randomUUID().slice(0, 8)
  const { claudeFolder, folder: leadFolder } = lead.need('claude').session.owner
  const hasSnapshot = wanted.includesUncommitted && uncommitted.length > 0
  const snapshot = hasSnapshot ? await commitUncommitted(repository, head, env) : undefined
  const { listKey, tasks, chosen } = await putInFolder(lead, found, planned, taskIds, id)
  const setting: RunSetting = {
    ...{ repository, snapshot, claudeFolder, leadFolder, listKey, base: head },
    worktreesFolder: join(await realFolder(lead.dataFolder), 'worktrees', id),
    copiedFrom: way === 'in-place' ? undefined : list.id,
    launch: {
      ...startLike(lead, undefined, { env, isWindow: false }).options,
      model: options.model,
      mode: options.mode,
    },
    request: requestIn(lead.log),
  }
  const last = runs.of(lead)
  const merged = Object.entries(last?.state.tasks ?? {}).filter(([, { stage }]) => stage.kind === 'merged')
  const state: RunState = {
    ...{ id, options, ...firstTasks(tasks, chosen) },
    life: { state: 'running' },
    range: { from: snapshot ?? head, to: snapshot ?? head },
    earlier: last?.info.listId === list.id ? { ...last.state.earlier, ...Object.fromEntries(merged) } : {},
  }
  await createBranch(git, branch, state.range.to)
  await runs.start(lead, setting, state, env)
  if (!wanted.isScripted && !lead.isDemo) runs.remembered.set(found.project, options)

  const isLeftOut = uncommitted.length > 0 && !snapshot
  const forScript = [
    ...notesOn(found, lead),
    ...(isLeftOut
      ? [`The run starts without ${plural(uncommitted.length, 'uncommitted file')}. --uncommitted takes such work in.`]
      : []),
  ]
  const notes = [
    ...(wanted.isScripted ? forScript : []),
    ...(await tellLead(lead, leadNotice(state, way !== 'in-place'))),
  ]
  return { branch, notes }
}

export const startRun = (...args: Parameters<typeof start>) => inTurn(() => start(...args))
