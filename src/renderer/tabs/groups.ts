// The sidebar keeps the tabs of one project together, and a run's workers are always under their lead.
import type { AgentInfo } from '../../core/agent/info'
import { groupBy } from '../../core/group-by'

export interface Group {
  name: string
  folder: string
  machine?: string
  ids: string[]
}

type Placed = Pick<AgentInfo, 'id' | 'folder' | 'machine' | 'worker'>

const byTask = (a: Placed, b: Placed) => Number(a.worker?.taskId) - Number(b.worker?.taskId)

/** Each tab with the workers of its run after it, in the order of their tasks. A worker whose lead has no tab stands alone. */
export function familiesOf<Agent extends Placed>(agents: Agent[]): [Agent, ...Agent[]][] {
  const ids = new Set(agents.map(({ id }) => id))
  const byLead = groupBy(agents, ({ worker }) => (worker && ids.has(worker.leadId) ? worker.leadId : undefined))
  return (byLead.get(undefined) ?? []).map((lead) => [lead, ...(byLead.get(lead.id) ?? []).sort(byTask)])
}

/** A worktree belongs to the project that it was made in. */
const projectOf = ({ folder }: Placed) => folder.replace(/[\\/]\.claude[\\/]worktrees[\\/].*/, '')
const lastNames = (folder: string, count: number) =>
  folder.split(/[\\/]/).filter(Boolean).slice(-count).join('/') || folder

/** In the order of their first tabs. Two projects of one name are told apart by the folder above. */
export function groupsOf(agents: Placed[]): Group[] {
  const byProject = groupBy(familiesOf(agents), ([lead]) => JSON.stringify([lead.machine, projectOf(lead)]))
  const groups = [...byProject.values()].map((families) => {
    const own = families.flat()
    const first = own[0] as Placed
    return {
      name: lastNames(projectOf(first), 1),
      folder: projectOf(first),
      machine: first.machine,
      ids: own.map(({ id }) => id),
    }
  })
  return groups.map((group) => {
    const hasNamesake = groups.some(
      (other) => other !== group && other.name === group.name && other.machine === group.machine,
    )
    return hasNamesake ? { ...group, name: lastNames(group.folder, 2) } : group
  })
}

/** The order after a tab is put in the place of another. Into another group it takes its own group along. */
export function orderAfterMove(groups: string[][], id: string, targetId: string): string[] {
  const moved = <Item>(items: Item[], item: Item, target: Item) =>
    items.filter((other) => other !== item).toSpliced(items.indexOf(target), 0, item)
  const [own, theirs] = [id, targetId].map((some) => groups.find((group) => group.includes(some)))
  if (!own || !theirs) return groups.flat()
  if (own !== theirs) return moved(groups, own, theirs).flat()
  return groups.flatMap((group) => (group === own ? moved(own, id, targetId) : group))
}
