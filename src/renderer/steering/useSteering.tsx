import { useState } from 'react'
import { selfName } from '../../core/agent/viewpoint'
import * as choices from '../../core/steering/choices'
import { listAfter, steeringOf, type Edit } from '../../core/steering/edits'
import type { Task, TaskList } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
import { messageOf, plural } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import { askFirst, showTranscript } from '../commands/actions'
import { toggleTasks } from '../tasks/showing'
import { ask } from '../state/host'
import { changeOverlay, useUi, type OverlayView } from '../state/ui'
import { useHostState } from '../state/host-state'
import type { OverlayAction } from '../tasks/OverlayFooter'
import { matches, placeAll, type Placed } from '../tasks/placed'
import { TaskForm, type FormRequest } from './TaskForm'

/** The overlay's ways to change a list. `remark` is given what came of one. */
export function useSteering(
  { info, lists }: AgentProps,
  view: OverlayView,
  selected: Placed | undefined,
  owners: string[],
  remark: (text: string | undefined) => void,
) {
  const { id: agentId, untold } = info
  const [request, setRequest] = useState<FormRequest & { list?: TaskList }>()
  /** The task that was last added or edited, if the view's filter then left it out. */
  const [leftOut, setLeftOut] = useState<{ key?: string; by: string }>()
  const filters = JSON.stringify([view.filter, view.owner])
  const reportFailure = (error: unknown) => remark(messageOf(error))
  const report = (...notes: (string | false | undefined)[]) => remark(notes.filter(Boolean).join(' ') || undefined)

  function afterSending(note?: string | false): void {
    if (info.kind !== 'terminal') return report('Sent to the agent.', note)
    // In a terminal the message is only pasted, so go there for the person to press Enter.
    report(note)
    toggleTasks(agentId)
    showTranscript(agentId, false)
  }

  async function askAgent(list: TaskList | undefined, task: Task | undefined, edit: Edit): Promise<void> {
    await ask({ type: 'ask-for-edit', agentId, listId: list?.id, edit })
    const foreseen = list && placeAll(listAfter(edit, list), selfName(info))
    const placed = task ? foreseen?.find(({ standing }) => standing.task.id === task.id) : foreseen?.at(-1)
    const isLeftOut = placed !== undefined && !matches(placed, view)
    setLeftOut(isLeftOut ? { by: filters } : undefined)
    afterSending(isLeftOut && 'The task will not match the filter.')
  }

  async function apply(list: TaskList | undefined, task: Task | undefined, edit: Edit): Promise<void> {
    if (steeringOf(info, list) === 'message') return askAgent(list, task, edit)
    const { taskId, note } = await ask({ type: 'edit-task', agentId, listId: list?.id, edit })
    const now = useHostState
      .getState()
      .agents[agentId]?.lists.find(({ current, key }) => current && key === info.session?.link?.key)
    const placed = placeAll(now, selfName(info)).find(({ standing }) => standing.task.id === taskId)
    const isLeftOut = placed !== undefined && !matches(placed, view)
    setLeftOut(isLeftOut ? { key: placed.key, by: filters } : undefined)
    if (edit.type === 'add' && placed && !isLeftOut) changeOverlay(agentId, { selectedKey: placed.key })
    const done = edit.type === 'add' ? 'added' : 'changed'
    report(isLeftOut && `Task ${taskId} was ${done}, but does not match the filter.`, note)
  }

  async function startAgent(list: TaskList, { id: taskId, owner, status }: Task): Promise<void> {
    const seen = { owner, status }
    const { agentId: toId, note } = await ask({ type: 'start-on-task', agentId, listId: list.id, taskId, seen })
    if (toId && note) useUi.setState({ arrival: { fromId: agentId, toId, note } })
  }

  function actionsOn({ list, standing, owner, inRun }: Placed): OverlayAction[] {
    const { task } = standing
    const edit = (field: FormRequest['field']) => () => setRequest({ list, task, field })
    const warned = (warning: choices.Warning | undefined, act: () => Promise<void>) => () => {
      const confirm = () => void act().catch(reportFailure)
      return warning ? askFirst({ ...warning, confirm }) : confirm()
    }
    const remove = () => apply(list, task, { type: 'delete', id: task.id })
    const start = warned(choices.beforeStartingAgent(standing, owner), () => startAgent(list, task))
    const whyNoAgent = choices.whyNoAgent(info, list, task)
    const all: Record<choices.TaskAction, OverlayAction> = {
      edit: { key: 'e', hint: 'edit', run: edit('subject') },
      'start-agent': whyNoAgent
        ? { key: 'r', run: () => remark(whyNoAgent) }
        : { key: 'r', hint: 'start an agent on it', run: start },
      assign: { key: 'a', hint: 'assign', run: edit('owner') },
      delete: { key: 'Delete', hint: 'delete', run: warned(choices.beforeDeleting(info, list, task), remove) },
      status: { key: 's', hint: 'status', run: edit('status') },
      blockers: { key: 'b', hint: 'blockers', run: edit('waitsFor') },
    }
    // A run gives its open tasks their agents, owners and states, so those are left to it.
    const isRunOn = inRun !== undefined && inRun.state !== 'merged'
    const isOffered = (name: choices.TaskAction) => !isRunOn || !['start-agent', 'assign', 'status'].includes(name)
    return choices.actionsOn(info, list).flatMap((name) => (isOffered(name) ? all[name] : []))
  }

  const list = mainList(lists)
  const add = { key: 'n', hint: 'new task', run: () => setRequest({ list, field: 'subject' }) }
  const tellAgent = () => ask({ type: 'tell-of-edits', agentId }).then(() => afterSending(), reportFailure)
  const clearFilter = () => {
    changeOverlay(agentId, { filter: '', owner: undefined, selectedKey: leftOut?.key ?? view.selectedKey })
    setLeftOut(undefined)
    remark(undefined)
  }
  return {
    offers: [
      ...(leftOut?.by === filters ? [{ key: 'x', hint: 'clear the filter', run: clearFilter }] : []),
      ...(untold ? [{ key: 't', hint: `tell the agent of ${plural(untold, 'change')}`, run: tellAgent }] : []),
    ].map((offer) => ({ ...offer, isOffer: true })),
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
