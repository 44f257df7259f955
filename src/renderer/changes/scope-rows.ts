// The left side of Changes: what there is to choose from.
import type { AgentInfo } from '../../core/agent/info'
import { selfName } from '../../core/agent/viewpoint'
import type { ReviewInfo, ScopeSummary } from '../../core/changes/review'
import { entryIdIn, EVERYTHING, LAST_TURN, OUTSIDE, taskScope } from '../../core/changes/scopes'
import { titleOf, type TaskList } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
import { firstOfInterest, placeAll, type Placed } from '../tasks/placed'
import { headingOf } from '../tasks/tree-rows'

/** Stands where a scope does, and lists the comments of them all. The host does not know it. */
export const COMMENTS = 'comments'

export interface ScopeRow {
  scope: string
  title: string
  task?: Placed
  /** Set on the first row of a group. It is empty for a group that only a line sets apart. */
  heading?: string
}

const under = (heading: string | undefined, rows: ScopeRow[]) =>
  rows.map((row, index) => (index === 0 ? { ...row, heading } : row))

/** The main list is there whole. Of the others, only the tasks with changes are. */
export function scopeRows(info: AgentInfo, lists: TaskList[], chosen: string | undefined, hasComments: boolean) {
  const { scopes = {}, undos = [] } = info.review ?? {}
  const rowsOf = (list: TaskList | undefined) =>
    placeAll(list, selfName(info)).map((task): ScopeRow => {
      return { scope: taskScope(task.list.id, task.standing.task.id), title: titleOf(task.standing.task), task }
    })
  const main = mainList(lists)
  const others = [
    ...lists.filter((list) => list.current && list !== main),
    ...lists.filter(({ current }) => !current).reverse(),
  ]
  const isWanted = ({ scope }: ScopeRow) => scope === chosen || hasChanges(scopes[scope])
  const tasks = [...rowsOf(main), ...others.flatMap((list) => under(headingOf(list), rowsOf(list).filter(isWanted)))]
  return [
    ...tasks,
    ...under(tasks.length > 0 ? '' : undefined, [
      { scope: OUTSIDE, title: 'Outside any task' },
      { scope: LAST_TURN, title: 'Last turn' },
      ...(chosen && entryIdIn(chosen) !== undefined ? [{ scope: chosen, title: 'Since that message' }] : []),
      { scope: EVERYTHING, title: 'Everything since the agent began' },
      ...(hasComments || chosen === COMMENTS ? [{ scope: COMMENTS, title: 'Comments to send' }] : []),
    ]),
    ...under('Undone', undos),
  ]
}

const hasChanges = (summary: ScopeSummary | undefined) =>
  summary !== undefined && (summary.files > 0 || summary.undoneIn !== undefined)

/** The completed tasks that have changes, and those of them that are neither reviewed nor committed by the user. */
export function reviewProgress(lists: TaskList[], { scopes }: ReviewInfo) {
  const finished = lists.flatMap(({ id, tasks }) =>
    tasks
      .flatMap((task) => (task.status === 'completed' ? taskScope(id, task.id) : []))
      .filter((scope) => scopes[scope]?.files),
  )
  const awaiting = finished.filter((scope) => !scopes[scope]?.isReviewed && !scopes[scope]?.commit?.isOurs)
  return { finished, awaiting }
}

/** Where Changes opens. The list always has a selection: one that the person did not make counts only if it has changes. */
export function firstScope(info: AgentInfo, lists: TaskList[], review: ReviewInfo, selectedKey: string | undefined) {
  const all = lists.flatMap((list) => placeAll(list, selfName(info)))
  const selected = all.find(({ key }) => key === selectedKey)
  if (selected) {
    const scope = taskScope(selected.list.id, selected.standing.task.id)
    const main = mainList(lists)
    const byDefault = firstOfInterest(placeAll(main, selfName(info)), info, main)
    if (hasChanges(review.scopes[scope]) || selected !== byDefault) return scope
  }
  return reviewProgress(lists, review).awaiting[0] ?? EVERYTHING
}
