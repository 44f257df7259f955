// Starts an agent on one task of a named list. The task is claimed first, so that no other agent takes it too.
import { namedList } from '../../core/formats/claude/list-names'
import { withoutBypass } from '../../core/launch/extra-arguments'
import { BYPASS } from '../../core/launch/modes'
import type { Whereabouts } from '../../core/protocol/results'
import { checkStillAsSeen, whyNoAgent } from '../../core/steering/choices'
import { EditRefused, type Seen } from '../../core/steering/edits'
import { changeMade, workOnMessage } from '../../core/steering/messages'
import { titleOf } from '../../core/tasks/model'
import { messageOf } from '../../core/text'
import { findClaude } from '../claude/find-claude'
import { taskFolderPath } from '../claude/task-folder'
import { ListFolder } from '../lists/list-folder'
import { exists } from '../system/files'
import { checkFolder } from '../system/folders'
import { tellFormerOwner } from './handover'
import { freeName, hasOwnerOnList } from './names'
import { shortName } from './new-tabs'
import { openAgent, type Start } from './opening'
import { taskIn } from './owners'
import { inFolderOf } from './steering'
import type { Starter, Tab, View } from './tab'
import type { Tabs } from './tabs'

interface Choice {
  listId: string
  taskId: string
  seen?: Seen
}

/** The new agent is like the one that it comes from, but never skips permissions because that one does. */
export function startLike(from: Tab, listName: string | undefined, { env, isWindow }: Starter): Start {
  const claude = from.need('claude')
  const { kind, options } = claude.tab()
  return {
    kind: kind === 'terminal' ? kind : 'conversation',
    options: {
      ...options,
      // The new agent works on the same files, but without `--worktree`: the worktree's owner may remove it as it exits.
      folder: claude.session.startFolder,
      worktree: undefined,
      extraArguments: withoutBypass(options.extraArguments, process.platform),
      mode: options.mode === BYPASS ? undefined : options.mode,
      taskTools: 'tasks',
      listName,
      teams: undefined,
    },
    starter: { env: claude.environment(env), isWindow },
  }
}

/** Passes a task on from any of `names`. One that somebody else has taken meanwhile stays theirs. */
const passOn = (folder: ListFolder, taskId: string, names: string[], to: string | undefined) =>
  folder.setHolding(taskId, ({ owner }) => (owner !== undefined && names.includes(owner) ? { owner: to } : {}))

export async function startOnTask(tabs: Tabs, view: View, from: Tab, choice: Choice): Promise<Whereabouts> {
  const { listId, taskId, seen } = choice
  const { session } = from.need('claude')
  await session.linked.refresh()
  const { list, task } = taskIn(from, listId, taskId)
  const refusal = whyNoAgent(from.info, list, task)
  if (refusal) throw new Error(refusal)
  checkStillAsSeen(task, seen)
  // The file may have its owner under a former name.
  const filedOwner = taskIn(session.fold, listId, taskId).task.owner
  const start = startLike(from, list.namespaceId, view)
  await checkFolder(start.options.folder)
  await findClaude(start.starter.env, tabs.services.settings.current.claudeProgram)

  // A name that owns tasks already would bring those with it, and would not show that this one has changed hands.
  const name = freeName(tabs.all, shortName(`${task.id} ${titleOf(task)}`), (some) => hasOwnerOnList(from, some))
  const tab = await inFolderOf(from, async (folder) => {
    const isThere = await folder.setHolding(taskId, (now) => {
      checkStillAsSeen({ ...task, ...now }, { owner: filedOwner, status: task.status })
      return { owner: name }
    })
    if (!isThere) throw new EditRefused('That task is no longer on the list.')
    const opened = await openAgent(tabs, { ...start, name }).catch(async (error: unknown) => {
      await passOn(folder, taskId, [name], filedOwner)
      throw new EditRefused(messageOf(error))
    })
    opened.claimed = { key: list.key, taskId, from: filedOwner }
    // Another tab has taken the name while we waited for the locks.
    if (opened.name !== name) await passOn(folder, taskId, [name], opened.name)
    return opened
  })

  view.select(tab)
  await tab.need('controls').send({ text: workOnMessage(task, list, tab.name) })
  // Until its list is known, the new agent would not count as the task's owner.
  await tab.need('claude').session.linked.refresh()
  const former = await tellFormerOwner(tabs, from, task, { ...task, owner: tab.name })
  if (from.info.kind !== 'watched' && former?.tab !== from) {
    const edit = { type: 'change' as const, id: taskId, fields: { owner: tab.name }, block: [], unblock: [] }
    from.untold = [...from.untold, changeMade(edit, task, taskId, [tab.name])]
  }
  return { agentId: tab.id, note: former?.note }
}

/** For a tab that is being closed. If its agent never ran, the task that was claimed for it goes back to whoever had it. */
export async function giveBackIfUnbegun({ claimed, names, source }: Tab): Promise<void> {
  const stored = source.claude?.tab()
  // Any of its sessions counts: after `/clear`, the current one has no records.
  if (!claimed || !stored || Object.keys(stored.tasks.seenUntil).length > 0) return
  const path = taskFolderPath(stored.claudeFolder, namedList(claimed.key).key)
  if (await exists(path)) await passOn(new ListFolder(path), claimed.taskId, names, claimed.from)
}
