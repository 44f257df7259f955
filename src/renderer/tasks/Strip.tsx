import './strip.css'
import { whyNoList } from '../../core/conversation/empty-reason'
import { caveatsOf } from '../../core/tasks/caveats'
import { TASKS_SOURCE, titleOf, type TaskList } from '../../core/tasks/model'
import { fraction, mainList, progressOf } from '../../core/tasks/progress'
import { standingsOf, type Standing } from '../../core/tasks/standing'
import { plural } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import { toggleTasks } from '../commands/actions'
import { COMMANDS, keyLabel } from '../commands/commands'
import { StateIcon } from '../common/StateIcon'
import { useView } from '../state/ui'
import { scopeLabel } from './LinkNote'
import { ListOffers } from './ListOffers'
import { TaskTime } from './TaskTime'

/** More segments than this would be too thin to tell apart. */
const MAX_SEGMENTS = 24

function CurrentWork({ counted }: { counted: Standing[] }) {
  const [first, ...others] = counted.filter(({ task }) => task.status === 'in_progress')
  if (!first) return null
  const { task, state } = first
  return (
    <span className="strip-work">
      {state === 'stalled' && <StateIcon state="stalled" />}
      <span className="truncate">
        {state === 'stalled' ? `Stalled: ${titleOf(task)}` : task.activeForm?.trim() || titleOf(task)}
      </span>
      <TaskTime tasks={[task]} prefix="· " />
      {others.length > 0 && <span>· {others.length} more</span>}
    </span>
  )
}

function ListProgress({ list }: { list: TaskList }) {
  const progress = progressOf(list.tasks)
  const { completed, total } = progress
  const counted = standingsOf(list).filter(({ rollUp, state }) => !rollUp && state !== 'cancelled')
  return (
    <>
      <div
        className="strip-bar"
        role="progressbar"
        aria-label="Task progress"
        aria-valuemin={0}
        aria-valuenow={completed}
        aria-valuemax={total}
        aria-valuetext={`${completed} of ${total} tasks complete`}
        data-plain={total > MAX_SEGMENTS || undefined}
      >
        {total > MAX_SEGMENTS ? (
          <span data-state="completed" style={{ width: `${(completed / total) * 100}%` }} />
        ) : (
          counted.map(({ task, state }) => <span key={task.id} data-state={state} title={titleOf(task)} />)
        )}
      </div>
      <strong>{fraction(progress)} tasks complete</strong>
      <CurrentWork counted={counted} />
    </>
  )
}

function NoProgress({ info, lists }: AgentProps) {
  const current = lists.filter((list) => list.current)
  const subagentLists = current.filter(({ subagent }) => subagent).length
  const { summary } = whyNoList(info)
  const [unknown] = current.filter(({ unseenIds }) => unseenIds.length > 0)
  if (unknown) return <span className="muted truncate">Cannot tell: the agent is using a list made elsewhere</span>
  return (
    <>
      <span className="muted truncate">
        {subagentLists > 0 ? `No list of its own · ${plural(subagentLists, 'sub-agent list')}` : summary}
      </span>
      {(info.contextTokens !== null || lists.length > 0 || info.taskTools !== null) && (
        <ListOffers info={info} lists={lists} className="link" />
      )}
    </>
  )
}

export function Strip({ info, lists }: AgentProps) {
  const list = mainList(lists)
  const showsTasks = useView(info.id, (view) => view.overlay !== undefined)
  const hasProgress = list && progressOf(list.tasks).total > 0
  const { link } = info
  const doubts = [link?.trouble, link && !link.isCertain && link.scope === 'session' && link.reason]
  const caveats = [...(list ? caveatsOf(list) : []), ...doubts].filter(Boolean)
  const scope = list?.source === TASKS_SOURCE || !info.helperId ? (link ?? list) : undefined

  return (
    <div className="strip" onClick={() => toggleTasks(info.id)}>
      {hasProgress ? <ListProgress list={list} /> : <NoProgress info={info} lists={lists} />}
      {info.team && info.waitingFor && (
        <span className="strip-caveat truncate">{info.asker?.name ?? 'A member'} needs you</span>
      )}
      <span className="spacer" />
      {hasProgress && caveats.length > 0 && (
        <span className="chip strip-caveat" title={caveats.join('\n')}>
          May be incomplete
        </span>
      )}
      {scope && (
        <span className="chip truncate strip-scope" title={link?.reason}>
          {scopeLabel(scope, info.team)}
        </span>
      )}
      {/* Its click reaches the strip. It is here for the keyboard and for screen readers. */}
      <button aria-label={`Show tasks (${keyLabel(COMMANDS.tasks)})`} aria-haspopup="dialog" aria-expanded={showsTasks}>
        <kbd>{keyLabel(COMMANDS.tasks)}</kbd>
      </button>
    </div>
  )
}
