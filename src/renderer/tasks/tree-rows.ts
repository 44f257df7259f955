// Lays an agent's lists, and its running sub-agents, out as the rows of one tree.
import { isolated } from '../../core/invisibles'
import type { RunningSubagent } from '../../core/agent/info'
import type { RunInfo } from '../../core/runs/info'
import { TASKS_SOURCE, type ListParent, type Subagent, type TaskList } from '../../core/tasks/model'
import { fraction, progressOf } from '../../core/tasks/progress'
import { teammateName } from '../../core/team/mail'
import { groupBy } from '../../core/group-by'
import { workerBehind } from '../runs/task-state'
import type { OverlayView } from '../state/ui'
import { matchesOwner, matchesText, placeAll, progressAmong, type Placed } from './placed'

interface RowBase {
  key: string
  depth: number
  parentKey?: string
}

export interface TaskRow extends Placed, RowBase {
  kind: 'task'
  /** Set on a row that has rows under it. */
  isExpanded?: boolean
}

export type SubagentRow = RowBase & { kind: 'subagent'; subagent: RunningSubagent; count?: string }
export type HeadingRow = RowBase & { kind: 'heading'; text: string; owner?: string }
export type TreeRow = TaskRow | SubagentRow | HeadingRow

export type TreeOptions = Omit<OverlayView, 'mode' | 'detailed' | 'selectedKey'> & { self?: string; run?: RunInfo }

/** A sub-agent that is running, or has a list, or both. */
interface Branch extends Subagent {
  running?: RunningSubagent
  lists: TaskList[]
  parent?: ListParent
  current: boolean
}

const countOf = ({ tasks }: TaskList) => fraction(progressOf(tasks))

export function headingOf(list: TaskList): string {
  const { subagent, current, source } = list
  const member = teammateName(subagent?.callId) === undefined ? 'Sub-agent' : 'Teammate'
  const name = subagent
    ? `${member}: ${isolated(subagent.description)}`
    : source === TASKS_SOURCE
      ? 'Task list'
      : 'Todo list'
  return `${current ? '' : 'Earlier · '}${name} · ${countOf(list)}`
}

/** Sub-agents that serve no known task stand apart, so that they are not read as the last task's. */
function besideTasks(rows: TreeRow[], listId: string, depth: number): TreeRow[] {
  if (rows.length === 0) return []
  return [{ kind: 'heading', key: `${listId} loose`, depth, text: 'Not tied to a task' }, ...rows]
}

function branchesOf(lists: TaskList[], subagents: RunningSubagent[]): Branch[] {
  const branches = new Map(
    subagents.map((running): [string, Branch] => [running.callId, { ...running, running, lists: [], current: true }]),
  )
  for (const list of lists) {
    if (!list.subagent) continue
    const key = list.current ? list.subagent.callId : list.id
    const branch = branches.get(key) ?? { ...list.subagent, lists: [], current: list.current }
    branches.set(key, { ...branch, parent: list.parent ?? branch.parent, lists: [...branch.lists, list] })
  }
  return [...branches.values()]
}

/** Says for each branch what it hangs under: a task, a list, another branch, or nothing. */
function hangers(branches: Branch[], lists: TaskList[]) {
  return groupBy(branches, ({ parent, running, current }) => {
    // A sub-agent's list stays current even when the list that it hung under has moved to "Earlier".
    const list = lists.find(({ id, ...other }) => id === parent?.listId && other.current === current)
    const launcher = branches.find((other) => other.running && other.callId === running?.byCallId)
    if (launcher && !(list && launcher.lists.includes(list))) return `subagent:${launcher.callId}`
    if (!list) return undefined
    return list.tasks.some(({ id }) => id === parent?.taskId) ? `${list.id}:${parent?.taskId}` : list.id
  })
}

export function layOutTree(allLists: TaskList[], subagents: RunningSubagent[], options: TreeOptions): TreeRow[] {
  const { collapsed, showsEarlier, isGrouped, self, run } = options
  const filter = options.filter.trim()
  const lists = allLists.filter(({ current }) => current || showsEarlier)
  const under = hangers(branchesOf(lists, subagents), lists)

  /** `owner` is the filter that still applies: all that is under a task of that owner is its work. */
  interface Spot {
    depth: number
    parentKey?: string
    owner?: string
  }

  const branchesUnder = (key: string | undefined, spot: Spot) =>
    (under.get(key) ?? []).flatMap((branch) => branchRows(branch, spot))

  function branchRows({ callId, description, running, lists: own }: Branch, spot: Spot): TreeRow[] {
    const inner = { ...spot, owner: spot.owner === description ? undefined : spot.owner }
    if (!running) return own.flatMap((list) => listRows(list, inner, !workerBehind(run, list)))
    const key = `subagent:${callId}`
    const below = [
      ...own.flatMap((list) => listRows(list, { ...inner, depth: spot.depth + 1, parentKey: key }, own.length > 1)),
      ...branchesUnder(key, { ...inner, depth: spot.depth + 1, parentKey: key }),
    ]
    const isMatch = inner.owner === undefined && description.toLowerCase().includes(filter.toLowerCase())
    const count = own.map(countOf).join(', ') || undefined
    return below.length > 0 || isMatch ? [{ ...spot, kind: 'subagent', key, subagent: running, count }, ...below] : []
  }

  function listRows(list: TaskList, spot: Spot, hasHeading: boolean): TreeRow[] {
    const all = placeAll(list, self, run)
    const nested = new Map(
      all.filter(({ standing }) => standing.parent).map((placed) => [placed.standing.task, placed]),
    )

    /** Adds to `rows`. It runs for every task of a long list, so it makes no more than the row for one with nothing under it. */
    function addTask(rows: TreeRow[], placed: Placed, { depth, parentKey, owner }: Spot): TreeRow[] {
      const { key, standing, inRun } = placed
      const isOwners = matchesOwner(placed, owner)
      const at = rows.length
      const row: TaskRow = { kind: 'task', key, depth, parentKey, list, standing, inRun, owner: placed.owner }
      rows.push(row)
      if (standing.children.length > 0 || under.has(key)) {
        const inner = { depth: depth + 1, parentKey: key, owner }
        if (!isGrouped) for (const { task } of standing.children) addTask(rows, nested.get(task) as Placed, inner)
        rows.push(...branchesUnder(key, isOwners ? { ...inner, owner: undefined } : inner))
      }
      if (rows.length > at + 1) row.isExpanded = filter !== '' || !collapsed.includes(key)
      if (row.isExpanded === false) rows.length = at + 1
      if (row.isExpanded === undefined && !(isOwners && matchesText(placed, filter))) rows.length = at
      return rows
    }
    const taskRows = (tasks: Placed[]) => tasks.reduce((rows: TreeRow[], placed) => addTask(rows, placed, spot), [])

    function groupRows([owner, tasks]: [string | undefined, Placed[]]): TreeRow[] {
      const rows = taskRows(tasks)
      if (rows.length === 0 || list.subagent) return rows
      const count = fraction(progressAmong(tasks))
      return [
        {
          kind: 'heading',
          key: `${list.id} @${owner}`,
          depth: spot.depth,
          owner,
          text: owner ? count : `No owner · ${count}`,
        },
        ...rows,
      ]
    }

    const groups = () =>
      [...groupBy(all, ({ owner }) => owner)].sort(([a], [b]) => (a && b ? a.localeCompare(b) : a ? -1 : 1))
    const rows = [
      ...(isGrouped ? groups().flatMap(groupRows) : taskRows(all.filter(({ standing }) => !standing.parent))),
      ...besideTasks(branchesUnder(list.id, spot), list.id, spot.depth),
    ]
    return hasHeading && rows.length > 0
      ? [{ kind: 'heading', key: list.id, depth: spot.depth, text: headingOf(list) }, ...rows]
      : rows
  }

  const top = { depth: 0, owner: options.owner }
  const roots = (wanted: boolean) => lists.filter(({ subagent, current }) => !subagent && current === wanted)
  const loose = (wanted: boolean) =>
    (under.get(undefined) ?? []).flatMap((branch) => (branch.current === wanted ? branchRows(branch, top) : []))
  return [
    ...roots(true).flatMap((list, index) => listRows(list, top, index > 0)),
    ...loose(true),
    ...roots(false)
      .toReversed()
      .flatMap((list) => listRows(list, top, true)),
    ...loose(false),
  ]
}
