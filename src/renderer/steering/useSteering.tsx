import { useState } from 'react'
import * as choices from '../../core/steering/choices'
import { changesMade, changeWanted, describeEdit, steeringOf, type Edit } from '../../core/steering/edits'
import type { Task, TaskList } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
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
    // In a terminal the message is only pasted, so go there for the person to press Enter.
    toggleTasks(agentId)
    showTranscript(agentId, false)
  }

  async function apply(list: TaskList | undefined, task: Task | undefined, edit: Edit): Promise<void> {
    if (steeringOf(info, list) === 'message') return send(changeWanted(describeEdit(edit, task)))
    const id = await ask({ type: 'edit-task', agentId, listId: list?.id, edit })
    const after = choices.afterEdit(info, edit, task, id)
    if (after.untold) changeView(agentId, { untold: [...(viewOf(agentId).untold ?? []), after.untold] })
    if (after.remark) remark(after.remark)
    const now = mainList(useHostState.getState().agents[agentId]?.lists ?? [])
    if (edit.type === 'add' && now) changeOverlay(agentId, { selectedKey: `${now.id}:${id}` })
  }

  function actionsOn({ list, standing, owner }: Placed): OverlayAction[] {
    const { task } = standing
    const edit = (field: FormRequest['field']) => () => setRequest({ list, task, field })
    const warned = (warning: choices.Warning | undefined, act: () => Promise<void>) => () => {
      const confirm = () => void act().catch(reportFailure)
      return warning ? askFirst({ ...warning, confirm }) : confirm()
    }
    const remove = () => apply(list, task, { type: 'delete', id: task.id })
    const startAgent = () => ask({ type: 'start-on-task', agentId, listId: list.id, taskId: task.id })
    const all: Record<choices.TaskAction, OverlayAction> = {
      edit: { key: 'e', hint: 'edit', run: edit('subject') },
      'start-agent': {
        key: 'r',
        hint: 'start an agent on it',
        run: warned(choices.beforeStartingAgent(standing, owner), startAgent),
      },
      assign: { key: 'a', hint: 'assign', run: edit('owner') },
      delete: { key: 'Delete', hint: 'delete', run: warned(choices.beforeDeleting(info, list, task), remove) },
      status: { key: 's', hint: 'status', run: edit('status') },
      blockers: { key: 'b', hint: 'blockers', run: edit('waitsFor') },
    }
    return choices.actionsOn(info, list, task).map((name) => all[name])
  }

  const list = mainList(lists)
  const add = { key: 'n', hint: 'new task', run: () => setRequest({ list, field: 'subject' }) }
  const tellAgent = () =>
    send(changesMade(untold ?? [], info.team !== undefined)).then(
      () => changeView(agentId, { untold: undefined }),
      reportFailure,
    )
  return {
    offers: untold
      ? [{ key: 't', hint: `tell the agent of ${plural(untold.length, 'change')}`, run: tellAgent, isOffer: true }]
      : [],
    actions: [...(steeringOf(info, list) ? [add] : []), ...(selected ? actionsOn(selected) : [])],
    form: request && (
      <TaskForm
        {...request}
        tasks={choices.possibleBlockers(info, lists, request.list)}
        owners={choices.possibleOwners(info, owners)}
        onSave={(edit) => apply(request.list, request.task, edit)}
        onClose={() => setRequest(undefined)}
      />
    ),
  }
}
