import { isolated } from '../../core/invisibles'
import { useState } from 'react'
import { changesMade, changeWanted, describeEdit, steeringOf, type Edit } from '../../core/steering/edits'
import { canStart } from '../../core/steering/holdups'
import { titleOf, type Task, type TaskList } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
import { stateText } from '../../core/tasks/standing'
import { messageOf, plural } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import { askFirst, showTranscript } from '../commands/actions'
import { toggleTasks } from '../tasks/showing'
import { ask } from '../state/host'
import { changeOverlay, changeView, useView, viewOf } from '../state/ui'
import { useHostState } from '../state/host-state'
import type { OverlayAction } from '../tasks/OverlayFooter'
import type { Placed } from '../tasks/placed'
import { TaskForm, type FormRequest } from './TaskForm'

/** The overlay's ways to change a list. `remark` is given what came of one. */
export function useSteering(
  { info, lists }: AgentProps,
  selected: Placed | undefined,
  owners: string[],
  remark: (text: string) => void,
) {
  const { id: agentId } = info
  const [request, setRequest] = useState<FormRequest & { list?: TaskList }>()
  const untold = useView(agentId, (view) => view.untold)
  const reportFailure = (error: unknown) => remark(messageOf(error))

  async function send(text: string): Promise<void> {
    await ask({ type: 'send', agentId, text })
    if (info.kind !== 'terminal') return remark('Sent to the agent.')
    // A terminal only has it pasted, and the person presses Enter there.
    toggleTasks(agentId)
    showTranscript(agentId, false)
  }

  async function apply(list: TaskList | undefined, task: Task | undefined, edit: Edit): Promise<void> {
    if (steeringOf(info, list) === 'message') return send(changeWanted(describeEdit(edit, task)))
    const id = await ask({ type: 'edit-task', agentId, listId: list?.id, edit })
    if (info.kind !== 'watched')
      changeView(agentId, { untold: [...(viewOf(agentId).untold ?? []), describeEdit(edit, task, id)] })
    if (info.team && edit.type !== 'delete' && edit.fields.owner)
      remark(`${isolated(edit.fields.owner)} has not been told yet.`)
    const now = mainList(useHostState.getState().agents[agentId]?.lists ?? [])
    if (edit.type === 'add' && now) changeOverlay(agentId, { selectedKey: `${now.id}:${id}` })
  }

  function confirmDelete(list: TaskList, task: Task): void {
    const confirm = () => void apply(list, task, { type: 'delete', id: task.id }).catch(reportFailure)
    const isDirect = steeringOf(info, list) === 'folder'
    const body = isDirect
      ? 'It goes for every agent on the list, and cannot be brought back.'
      : 'Only the agent can write this list, so it is asked to.'
    askFirst({
      title: `Delete "${isolated(titleOf(task))}"?`,
      body,
      action: isDirect ? 'Delete' : 'Send as a message',
      confirm,
    })
  }

  function actionsOn({ list, standing, owner }: Placed): OverlayAction[] {
    const { task } = standing
    const way = steeringOf(info, list)
    const edit = (field: FormRequest['field']) => () => setRequest({ list, task, field })
    const startAgent = () =>
      ask({ type: 'start-on-task', agentId, listId: list.id, taskId: task.id }).catch(reportFailure)
    const doubt = [
      owner && `It belongs to ${isolated(owner)}.`,
      !canStart(standing) && `Its state: ${stateText(standing)}.`,
    ]
      .filter(Boolean)
      .join(' ')
    const startOrAsk = () =>
      doubt
        ? askFirst({
            title: 'Start another agent on this task?',
            body: doubt,
            action: 'Start agent',
            confirm: () => void startAgent(),
          })
        : startAgent()
    const canStartAgent = way === 'folder' && list.namespaceId && task.status !== 'completed'
    if (!way || (way === 'folder' && list.wiped)) return []
    return [
      { key: 'e', hint: 'edit', run: edit('subject') },
      ...(canStartAgent ? [{ key: 'r', hint: 'start an agent on it', run: startOrAsk }] : []),
      ...(way === 'folder' ? [{ key: 'a', hint: 'assign', run: edit('owner') }] : []),
      { key: 'Delete', hint: 'delete', run: () => confirmDelete(list, task) },
      { key: 's', hint: 'status', run: edit('status') },
      ...(way === 'folder' ? [{ key: 'b', hint: 'blockers', run: edit('waitsFor') }] : []),
    ]
  }

  const list = mainList(lists)
  const add = { key: 'n', hint: 'new task', run: () => setRequest({ list, field: 'subject' }) }
  const tellAgent = () =>
    send(changesMade(untold ?? [], info.team !== null)).then(
      () => changeView(agentId, { untold: undefined }),
      reportFailure,
    )
  const members = info.team?.members.flatMap(({ name, hasLeft }) => (hasLeft ? [] : name)) ?? []
  const colleagues = info.link?.scope === 'namespace' ? [info.name, ...info.link.others] : []
  const editedTasks = lists.find(({ id, wiped }) => id === request?.list?.id && !wiped)?.tasks ?? []
  return {
    offers: untold
      ? [{ key: 't', hint: `tell the agent of ${plural(untold.length, 'change')}`, run: tellAgent, isOffer: true }]
      : [],
    actions: [...(steeringOf(info, list) ? [add] : []), ...(selected ? actionsOn(selected) : [])],
    form: request && (
      <TaskForm
        {...request}
        tasks={steeringOf(info, request.list) === 'folder' ? editedTasks : undefined}
        owners={members.length > 0 ? members : [...new Set([...colleagues, ...owners])]}
        onSave={(edit) => apply(request.list, request.task, edit)}
        onClose={() => setRequest(undefined)}
      />
    ),
  }
}
