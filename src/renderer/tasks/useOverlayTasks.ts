import { useLayoutEffect, useMemo } from 'react'
import { subagentsOf } from '../../core/agent/info'
import { selfName } from '../../core/agent/viewpoint'
import { mainList } from '../../core/tasks/progress'
import type { AgentProps } from '../agent/agent-props'
import { changeOverlay, type OverlayView } from '../state/ui'
import { firstOfInterest, placeAll, type Placed } from './placed'
import { layOutTree } from './tree-rows'

/** What the overlay's current view shows, and which of that is selected. */
export function useOverlayTasks({ info, lists }: AgentProps, view: OverlayView) {
  const { mode, filter, owner, isGrouped, showsEarlier, collapsed, selectedKey } = view
  const subagents = subagentsOf(info)
  const self = selfName(info)
  const { run } = info
  const rows = useMemo(
    () => layOutTree(lists, subagents, { filter, owner, isGrouped, showsEarlier, collapsed, self, run }),
    [lists, subagents, filter, owner, isGrouped, showsEarlier, collapsed, self, run],
  )
  const all = useMemo(
    () => lists.flatMap((list) => (list.current || showsEarlier ? placeAll(list, self, run) : [])),
    [lists, showsEarlier, self, run],
  )
  const main = useMemo(() => placeAll(mainList(lists), self, run), [lists, self, run])
  const owners = useMemo(
    () => [...new Set(all.map(({ owner }) => owner))].filter((some) => some !== undefined).sort(),
    [all],
  )

  const inTree = useMemo(() => rows.filter((row) => row.kind === 'task'), [rows])
  const tasks: Placed[] = { list: inTree, graph: main, timeline: all, messages: [], changes: [] }[mode]
  const isOnSubagent = mode === 'list' && rows.some(({ kind, key }) => kind === 'subagent' && key === selectedKey)
  const selected = isOnSubagent
    ? undefined
    : (tasks.find(({ key }) => key === selectedKey) ?? firstOfInterest(tasks, info, mainList(lists)))

  // Once chosen, the selection belongs to that task, and does not wander as the agent moves on.
  const chosenKey = isOnSubagent
    ? selectedKey
    : (selected ?? (mode === 'list' ? rows.find(({ kind }) => kind === 'subagent') : undefined))?.key
  useLayoutEffect(() => {
    if (chosenKey !== undefined && chosenKey !== selectedKey) changeOverlay(info.id, { selectedKey: chosenKey })
  }, [info.id, chosenKey, selectedKey])

  return { rows, tasks, main, owners, selected }
}
