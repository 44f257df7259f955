import { EditRefused, steeringOf, type Edit } from '../../core/steering/edits'
import { whyFileFailed } from '../system/file-errors'
import type { Tab } from './tab'

/** Makes a person's edit in the folder of the agent's list. Resolves to the task's id, once the list shows the change. */
export async function editTask(tab: Tab, listId: string | undefined, edit: Edit): Promise<string> {
  const { linked } = tab.need('claude').session
  await linked.refresh()
  const { folder } = linked
  const list = tab.lists.find(({ id }) => id === listId)
  if (!folder || steeringOf(tab.info, list) !== 'folder' || (!list && edit.type !== 'add')) {
    throw new Error(`${tab.name} is not on that list, or it has no folder. Nothing was changed.`)
  }
  if (list?.wiped && edit.type !== 'add') throw new Error('Claude Code has deleted this finished list.')
  try {
    return await folder.edit(edit)
  } catch (error) {
    if (error instanceof EditRefused) throw error
    throw new Error(`The list in ${folder.path} cannot be changed: ${whyFileFailed(error)}.`, { cause: error })
  } finally {
    await linked.refresh()
  }
}
