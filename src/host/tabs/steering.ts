// A person's edits to an agent's list: made in its folder, or asked of the agent.
import type { Edited } from '../../core/protocol/results'
import { EditRefused, steeringOf, type Edit } from '../../core/steering/edits'
import { changeMade, changeWanted } from '../../core/steering/messages'
import type { Task, TaskList } from '../../core/tasks/model'
import type { ListFolder } from '../lists/list-folder'
import { whyFileFailed } from '../system/file-errors'
import type { Changed } from '../system/folder-watch'
import { tellFormerOwner, tellNewOwner, type Telling } from './handover'
import { taskIn } from './owners'
import type { Tab } from './tab'
import type { Tabs } from './tabs'

/** A look at every file takes long on a long list. The watch reports what others write, and an edit reads what it wrote. */
const NONE_UNREAD: Changed = new Set()

/** Runs `write` on the folder of the agent's list. Settles once the list shows what it wrote: the `unread` files, or any. */
export async function inFolderOf<Result>(
  tab: Tab,
  write: (folder: ListFolder) => Promise<Result>,
  unread?: Changed,
): Promise<Result> {
  const { linked } = tab.need('claude').session
  const { folder } = linked
  if (!folder) throw new Error(`The list of ${tab.name} has no folder. Nothing was changed.`)
  try {
    const result = await write(folder)
    await linked.refresh(unread)
    return result
  } catch (error) {
    await linked.refresh()
    if (error instanceof EditRefused) throw error
    throw new Error(`The list in ${folder.path} cannot be changed: ${whyFileFailed(error)}.`, { cause: error })
  }
}

const taskOn = (list: TaskList | undefined, id: string) => list?.tasks.find((task) => task.id === id)

/** Tells the agents that an edit gives a task to, or takes it from. */
async function handOver(tabs: Tabs, tab: Tab, edit: Edit, id: string, before: Task | undefined): Promise<Telling[]> {
  const list = tab.lists.find(({ current, key, wiped }) => current && !wiped && key === tab.listKey)
  const now = taskOn(list, id)
  const isMoved = edit.type === 'delete' || (edit.fields.owner !== undefined && now?.owner !== before?.owner)
  if (!isMoved) return []
  const former = before && (await tellFormerOwner(tabs, tab, before, now))
  const next = list && now && (await tellNewOwner(tabs, tab, list, now))
  return [next, former].filter((telling) => telling !== undefined)
}

/** Makes the edit in the folder of the agent's list. Resolves once the list shows the change. */
export async function editTask(tabs: Tabs, tab: Tab, listId: string | undefined, edit: Edit): Promise<Edited> {
  await tab.need('claude').session.linked.refresh(NONE_UNREAD)
  const list = tab.lists.find(({ id }) => id === listId)
  if (steeringOf(tab.info, list) !== 'folder' || (!list && edit.type !== 'add')) {
    throw new Error(`${tab.name} is not on that list, or it has no folder. Nothing was changed.`)
  }
  if (list?.wiped && edit.type !== 'add') throw new Error('Claude Code has deleted this finished list.')
  const before = edit.type === 'add' ? undefined : taskOn(list, edit.id)
  const taskId = await inFolderOf(tab, (folder) => folder.edit(edit), NONE_UNREAD)

  const tellings = await handOver(tabs, tab, edit, taskId, before)
  if (tab.info.kind !== 'watched' && !tellings.some((telling) => telling.tab === tab)) {
    const told = tellings.flatMap(({ name, isTold }) => (isTold ? name : []))
    tab.untold = [...tab.untold, changeMade(edit, before, taskId, told)]
  }
  return { taskId, note: tellings.map(({ note }) => note).join(' ') || undefined }
}

export async function askForEdit(tab: Tab, listId: string | undefined, edit: Edit): Promise<void> {
  const { list = tab.lists.find(({ id }) => id === listId), task } =
    edit.type === 'add' ? {} : taskIn(tab, listId ?? '', edit.id)
  if (steeringOf(tab.info, list) !== 'message') throw new Error(`${tab.name} cannot be asked to change that list.`)
  await tab.need('controls').send({ text: changeWanted(edit, task, list?.tasks ?? []) })
}
