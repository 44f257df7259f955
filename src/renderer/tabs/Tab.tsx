import { isolated, withMarks } from '../../core/invisibles'
import { Anchor, CornerDownRight, Eye, Layers2, Unplug, X } from 'lucide-react'
import { memo, useEffect, useRef, type DragEvent, type KeyboardEvent } from 'react'
import { isBackground } from '../../core/agent/status'
import { knownPhase, labelOf, type AgentInfo } from '../../core/agent/info'
import { fraction, isFinished, mainList, progressOf } from '../../core/tasks/progress'
import { showBeside } from '../agent/panes'
import { closeAgent, select, selectNeighbour } from '../commands/actions'
import { focusPrompt } from '../common/focus'
import { onKeys, reveal } from '../common/keys'
import { Spoken } from '../common/Spoken'
import { StateIcon } from '../common/StateIcon'
import { useStatusWord } from '../machines/useStatusWord'
import { useUi } from '../state/ui'
import { useAgent, useHostState, useTabStatus } from '../state/host-state'
import { useHasReplied } from './news'
import { moveTabTo, tabOrder } from './order'
import { TabDetail } from './TabDetail'
import { TabNameField } from './TabNameField'

const DRAG_TYPE = 'application/x-taskdeck-agent'

function KindIcon({ info }: { info: AgentInfo }) {
  if (isBackground(info)) return <Layers2 size={12} aria-label="Background session" />
  if (info.kind === 'watched') return <Eye size={12} aria-label="Watched" />
  if (info.worker) return null
  return info.isKept && info.isConnected && !info.machine && <Anchor size={12} aria-label="Kept" />
}

interface Props {
  agentId: string
  index: number
  /** Set in the sidebar: the id of its group's heading. */
  groupId?: string
  /** That heading names its branch. */
  hidesBranch?: boolean
}

export const Tab = memo(function Tab({ agentId, index, groupId, hidesBranch }: Props) {
  const info = useAgent(agentId, (agent) => agent.info)
  const tasks = useAgent(agentId, ({ lists }) => mainList(lists)?.tasks) ?? []
  const isPaired = useUi((ui) => ui.pair?.includes(agentId))
  const hasReplied = useHasReplied()
  const isSelected = useHostState((state) => state.selectedId === agentId)
  const isRenaming = useUi((ui) => ui.renamingId === agentId)
  const statusWord = useStatusWord(info)
  const tabStatus = useTabStatus(info)
  const lead = useAgent(info?.worker?.leadId ?? '', (agent) => labelOf(agent.info))
  const element = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!isSelected) return
    const show = () => reveal(element.current)
    show()
    if (document.activeElement?.matches('[role=tab]')) element.current?.focus()
    addEventListener('resize', show)
    return () => removeEventListener('resize', show)
  }, [isSelected, index])

  if (!info || !tabStatus) return null
  const progress = tasks.length > 0 ? progressOf(tasks) : (knownPhase(info) ?? progressOf(tasks))
  const isOutOfReach = info.lastHeardAt !== undefined
  const isReplied = hasReplied(info) && !isOutOfReach && tabStatus !== 'needs-you'
  const status = isReplied ? 'replied' : (statusWord ?? '')
  const state = isReplied ? 'replied' : tabStatus
  const about = [
    `${isolated(labelOf(info))}: ${isBackground(info) ? 'background session, ' : ''}${status}`,
    lead !== undefined && `Works on task ${info.worker?.taskId} for ${isolated(lead)}`,
    info.title && `Scripts and task lists call it ${isolated(info.name)}`,
    `${info.machine ? `${info.machine}:` : ''}${withMarks(info.folder)}`,
  ]

  const onKeyDown = (event: KeyboardEvent) => {
    if (isRenaming) return
    const order = tabOrder()
    onKeys(event, {
      ArrowLeft: () => selectNeighbour(agentId, -1),
      ArrowUp: () => selectNeighbour(agentId, -1),
      ArrowDown: () => selectNeighbour(agentId, 1),
      ArrowRight: () => selectNeighbour(agentId, 1),
      Home: () => select(order[0]),
      End: () => select(order.at(-1)),
      Enter: focusPrompt,
      Delete: () => closeAgent(info),
    })
  }
  const onDrop = ({ dataTransfer }: DragEvent) =>
    dataTransfer.types.includes(DRAG_TYPE) && void moveTabTo(dataTransfer.getData(DRAG_TYPE), agentId)

  return (
    <div
      ref={element}
      className="tab"
      role="tab"
      aria-selected={isSelected}
      tabIndex={isSelected ? 0 : -1}
      aria-describedby={groupId}
      title={about.filter(Boolean).join('\n')}
      data-name={info.name}
      data-status={isOutOfReach ? 'out-of-reach' : state}
      data-worker={lead !== undefined || undefined}
      data-shown={isPaired || undefined}
      draggable={!isRenaming}
      onClick={({ shiftKey }) => {
        if (isRenaming) return
        if (shiftKey) return showBeside(agentId)
        focusPrompt()
        select(agentId)
      }}
      onDoubleClick={() => useUi.setState({ renamingId: agentId })}
      onAuxClick={({ button }) => button === 1 && closeAgent(info)}
      onKeyDown={onKeyDown}
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAG_TYPE, agentId)}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAG_TYPE) && event.preventDefault()}
      onDrop={onDrop}
    >
      {lead !== undefined && <CornerDownRight className="tab-worker" size={12} aria-hidden />}
      {isOutOfReach ? (
        <Unplug size={14} aria-hidden />
      ) : (
        <StateIcon state={state === 'idle' && isFinished(tasks) ? 'completed' : state} />
      )}
      <KindIcon info={info} />
      {isRenaming ? <TabNameField agent={info} /> : <span className="tab-name truncate">{labelOf(info)}</span>}{' '}
      {info.machine && (
        <>
          <span className="tab-machine chip truncate">{info.machine}</span>{' '}
        </>
      )}
      <span className="tab-status">{status}</span>{' '}
      {progress.total > 0 && <span className="tab-count">{fraction(progress)}</span>}{' '}
      {groupId && <TabDetail agentId={agentId} status={status} hidesBranch={hidesBranch} />}
      <Spoken text={lead !== undefined && ` worker of ${isolated(lead)}`} />
      {/* For the pointer only: a tab may hold no control of its own, and the keyboard has its own ways to close. */}
      <span
        className="tab-close"
        title="Close"
        aria-hidden
        onClick={(event) => {
          event.stopPropagation()
          closeAgent(info)
        }}
      >
        <X size={12} />
      </span>
    </div>
  )
})
