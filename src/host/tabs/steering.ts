// What a person does to a list from the overlay.
import { withoutBypass } from '../../core/launch/extra-arguments'
import { EditRefused, steeringOf, workOnMessage, type Edit } from '../../core/steering/edits'
import { titleOf } from '../../core/tasks/model'
import { clip, oneLine } from '../../core/text'
import type { ClaudeAgent } from '../sources/claude/claude-source'
import { whyFileFailed } from '../system/file-errors'
import type { Workspace } from '../server/host'
import { taskIn } from './owners'

const MAX_TAB_NAME = 40

/** Resolves to the task's id, once the agent's list shows the change. */
export async function editTask(agent: ClaudeAgent, listId: string | undefined, edit: Edit): Promise<string> {
  const { linked } = agent.session
  await linked.refresh()
  const list = agent.lists.find(({ id }) => id === listId)
  if (!linked.folder || steeringOf(agent.info, list) !== 'folder' || (!list && edit.type !== 'add')) {
    throw new Error(`${agent.name} is not on that list, or it has no folder. Nothing was changed.`)
  }
  if (list?.wiped && edit.type !== 'add') throw new Error('Claude Code has deleted this finished list.')
  const { folder } = linked
  try {
    return await folder.edit(edit)
  } catch (error) {
    throw error instanceof EditRefused
      ? error
      : new Error(`The list in ${folder.path} cannot be changed: ${whyFileFailed(error)}.`)
  } finally {
    await linked.refresh()
  }
}

/** The new agent is like the one whose list it joins, but never skips permissions because that one does. */
export async function startOnTask(
  workspace: Workspace,
  from: ClaudeAgent,
  listId: string,
  taskId: string,
): Promise<void> {
  const { list, task } = taskIn(from, listId, taskId)
  if (!list.current || !list.namespaceId) throw new Error('Another agent can join only a list that has a name.')
  const { kind, options, worktreeFolder } = from.tab
  const mode = options.mode === 'bypassPermissions' ? undefined : options.mode
  // It works on the same files, but is not the worktree's owner: that one may remove it as it exits.
  const place = { folder: worktreeFolder ?? options.folder, worktree: undefined }
  const extraArguments = withoutBypass(options.extraArguments)
  const own = {
    ...options,
    ...place,
    extraArguments,
    mode,
    taskTools: 'tasks',
    listName: list.namespaceId,
    teams: undefined,
  } as const
  const name = clip(oneLine(`${task.id} ${titleOf(task)}`), MAX_TAB_NAME)
  await workspace.start(kind === 'terminal' ? kind : 'conversation', own, from.environment, workOnMessage(task), name)
}
