import './strip.css'
import { memo } from 'react'
import { whyNoList } from '../../core/agent/empty-reason'
import { isolated } from '../../core/invisibles'
import { caveatsOf } from '../../core/tasks/caveats'
import { activityOf, TASKS_SOURCE, titleOf, type TaskList } from '../../core/tasks/model'
import { knownPhase, type AgentInfo } from '../../core/agent/info'
import { selfName, viewpointOf } from '../../core/agent/viewpoint'
import type { RunInfo } from '../../core/runs/info'
import { tasksInHand } from '../../core/tasks/headline'
import { phaseCompletion, phaseCount, phaseLine, type Phase } from '../../core/tasks/phase'
import { fraction, mainList, progressOf, type Progress } from '../../core/tasks/progress'
import { plural } from '../../core/text'
import { ReviewChips } from '../acts/ReviewChips'
import type { AgentProps } from '../agent/agent-props'
import { toggleTasks } from './showing'
import { keyLabel, tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { Spoken } from '../common/Spoken'
import { StateIcon } from '../common/StateIcon'
import { runIcon, runLine } from '../runs/summary'
import { openRunOf, shownState } from '../runs/task-state'
import { useView } from '../state/ui'
import { OwnerBadge } from '../team/OwnerBadge'
import { isAlone, scopeLabel } from './LinkNote'
import { ListOffers } from './ListOffers'
import { placeAll, type Placed } from './placed'
import { TaskTime } from './TaskTime'

/** More segments than this would be too thin to tell apart. */
const MAX_SEGMENTS = 24

interface ListProps {
  info: AgentInfo
  list: TaskList
}

function CurrentWork({ info, list }: ListProps) {
  const [first, ...others] = tasksInHand(list, viewpointOf(info))
  if (!first) return null
  const { task, state } = first.standing
  return (
    <span className="strip-work">
      {first.whose && <OwnerBadge name={first.whose} team={info.team} />}
      {state === 'stalled' && <StateIcon state="stalled" />}
      <span className="truncate">{state === 'stalled' ? `Stalled: ${isolated(titleOf(task))}` : activityOf(task)}</span>
      <TaskTime tasks={[task]} prefix="· " />
      {others.length > 0 && <span>· {others.length} more</span>}
    </span>
  )
}

function RunWork({ run }: { run: RunInfo }) {
  return (
    <span className="strip-work" data-needs={run.needs ? true : undefined} title={run.needs ?? run.why}>
      <StateIcon state={runIcon(run)} />
      <span className="truncate">{runLine(run)}</span>
    </span>
  )
}

/** With no `segments`, or too many, it is a plain bar. */
function Bar({ progress: { completed, total }, segments = [] }: { progress: Progress; segments?: Placed[] }) {
  const isPlain = segments.length === 0 || total > MAX_SEGMENTS
  return (
    <div
      className="strip-bar"
      role="progressbar"
      aria-label="Task progress"
      aria-valuemin={0}
      aria-valuenow={completed}
      aria-valuemax={total}
      aria-valuetext={`${completed} of ${total} tasks complete`}
      data-plain={isPlain || undefined}
    >
      {isPlain ? (
        <span data-state="completed" style={{ width: `${(completed / Math.max(1, total)) * 100}%` }} />
      ) : (
        segments.map((placed) => (
          <span key={placed.key} data-state={shownState(placed)} title={titleOf(placed.standing.task)} />
        ))
      )}
    </div>
  )
}

const ListProgress = memo(function ListProgress({ info, list }: ListProps) {
  const progress = progressOf(list.tasks)
  const counted = placeAll(list, selfName(info), info.run).filter(
    ({ standing: { rollUp, state } }) => !rollUp && state !== 'cancelled',
  )
  return (
    <>
      <Bar progress={progress} segments={counted} />
      <strong>{fraction(progress)} tasks complete</strong>
      {openRunOf(info)?.listId !== list.id && <CurrentWork info={info} list={list} />}
    </>
  )
})

function PhaseProgress({ phase }: { phase: Phase }) {
  return (
    <>
      {!phase.isTotalUnknown && <Bar progress={phase} />}
      <strong>{phaseCompletion(phase)}</strong>
      <span className="muted truncate">{phaseLine(phase)}</span>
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
      {(info.facts.contextTokens !== undefined || lists.length > 0 || info.facts.taskTools !== undefined) && (
        <ListOffers info={info} lists={lists} className="link" />
      )}
    </>
  )
}

export function Strip({ info, lists }: AgentProps) {
  const list = mainList(lists)
  const showsTasks = useView(info.id, (view) => view.overlay !== undefined)
  const hasProgress = list && progressOf(list.tasks).total > 0
  const { link, memberId, waitingFor, asker } = info.session ?? {}
  const phase = knownPhase(info)
  const run = openRunOf(info)
  const doubts = [link?.trouble, link && !link.isCertain && link.scope === 'session' && link.reason]
  const caveats = [...(list ? caveatsOf(list) : []), ...doubts].filter(Boolean)
  const named = list?.source === TASKS_SOURCE || !memberId ? (link ?? list) : undefined
  // A list is the session's own unless the strip says otherwise.
  const scope = named && !isAlone(named, info.team) ? named : undefined

  return (
    <div className="strip" onClick={() => toggleTasks(info.id)}>
      {hasProgress ? (
        <ListProgress info={info} list={list} />
      ) : phase ? (
        <PhaseProgress phase={phase} />
      ) : (
        <NoProgress info={info} lists={lists} />
      )}
      {run && <RunWork run={run} />}
      {info.team && waitingFor && (
        <span className="strip-caveat strip-asker truncate">{isolated(asker?.name ?? 'A member')} needs you</span>
      )}
      <span className="spacer" />
      {hasProgress && caveats.length > 0 && (
        <span className="chip strip-caveat" title={caveats.join('\n')}>
          May be incomplete
        </span>
      )}
      {phase && (
        <span className="chip truncate strip-scope" title={`${phaseLine(phase)}, from a progress file`}>
          {hasProgress ? `${isolated(phase.name || 'Progress file')} · ${phaseCount(phase)}` : 'Progress file'}
        </span>
      )}
      {scope && (hasProgress || !phase) && (
        <span className="chip truncate strip-scope" title={link?.reason}>
          {scopeLabel(scope, info.team)}
        </span>
      )}
      <ReviewChips info={info} />
      {/* This button is for the keyboard and for screen readers. Its click bubbles up to the strip. */}
      <button title={tooltipOf(COMMANDS.tasks)} aria-haspopup="dialog" aria-expanded={showsTasks}>
        <Spoken text="Show tasks" />
        <kbd>{keyLabel(COMMANDS.tasks) || '…'}</kbd>
      </button>
    </div>
  )
}
