import { whyNoList } from '../../core/agent/empty-reason'
import { caveatsOf } from '../../core/tasks/caveats'
import { titleOf, type TaskList } from '../../core/tasks/model'
import type { AgentProps } from '../agent/agent-props'
import { Graph } from '../graph/Graph'
import { Messages } from '../team/Messages'
import { TimelineView } from '../timeline/TimelineView'
import { ListOffers } from './ListOffers'
import type { Placed, ViewProps } from './placed'
import { TaskDetails } from './TaskDetails'
import { TaskTree } from './TaskTree'
import type { TreeRow } from './tree-rows'

interface Props extends ViewProps {
  lists: TaskList[]
  rows: TreeRow[]
  /** The tasks of the view. */
  tasks: Placed[]
  onJumpToMember: (memberId: string) => void
}

function NoTasks({ info, lists }: AgentProps) {
  const { summary, explanation } = whyNoList(info)
  // The caveat shown above has already said why there are no tasks.
  if (lists.some((list) => list.current && caveatsOf(list).length > 0)) return null
  return (
    <div className="overlay-empty">
      <strong>{summary}</strong>
      <p className="muted">{explanation}</p>
      <ListOffers info={info} lists={lists} className="button" />
    </div>
  )
}

export function OverlayBody({ lists, rows, tasks, onJumpToMember, ...props }: Props) {
  const { info, view, selected } = props
  if (view.mode === 'messages') return <Messages info={info} view={view} />
  if (view.mode === 'changes') return <p className="overlay-empty muted">No changes are known of this agent.</p>
  if (view.mode === 'list' && rows.length > 0)
    return <TaskTree {...props} rows={rows} onJumpToMember={onJumpToMember} />
  if (view.mode === 'list' && (view.filter.trim() || view.owner !== undefined)) {
    return <p className="overlay-empty muted">No task matches.</p>
  }
  if (tasks.length === 0) return <NoTasks info={info} lists={lists} />
  return (
    <>
      {view.mode === 'graph' ? <Graph {...props} tasks={tasks} /> : <TimelineView {...props} tasks={tasks} />}
      {selected && view.detailed.length > 0 && (
        <section className="overlay-details" aria-label="Details" tabIndex={0}>
          <h2>{titleOf(selected.standing.task)}</h2>
          <TaskDetails info={info} placed={selected} />
        </section>
      )}
    </>
  )
}
