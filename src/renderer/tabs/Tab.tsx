import { isolated, withMarks } from '../../core/invisibles'
import { Eye, Layers2, X } from 'lucide-react'
import { memo, useEffect, useRef, type DragEvent, type KeyboardEvent } from 'react'
import { isBackground, STATUS_WORDS } from '../../core/agent/status'
import { knownPhase } from '../../core/agent/info'
import { fraction, isFinished, mainList, progressOf } from '../../core/tasks/progress'
import { closeAgent, select, selectNeighbour } from '../commands/actions'
import { focusPrompt } from '../common/focus'
import { onKeys, reveal } from '../common/keys'
import { StateIcon } from '../common/StateIcon'
import { tell } from '../state/host'
import { useUi } from '../state/ui'
import { useAgent, useHostState } from '../state/host-state'
import { TabNameField } from './TabNameField'

const DRAG_TYPE = 'application/x-taskdeck-agent'

export const Tab = memo(function Tab({ agentId, index }: { agentId: string; index: number }) {
  const info = useAgent(agentId, (agent) => agent.info)
  const tasks = useAgent(agentId, ({ lists }) => mainList(lists)?.tasks) ?? []
  const isSelected = useHostState((state) => state.selectedId === agentId)
  const isRenaming = useUi((ui) => ui.renamingId === agentId)
  const element = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!isSelected) return
    const show = () => reveal(element.current)
    show()
    if (document.activeElement?.matches('[role=tab]')) element.current?.focus()
    addEventListener('resize', show)
    return () => removeEventListener('resize', show)
  }, [isSelected, index])

  if (!info) return null
  const progress = tasks.length > 0 ? progressOf(tasks) : (knownPhase(info) ?? progressOf(tasks))
  const status = STATUS_WORDS[info.status]

  const onKeyDown = (event: KeyboardEvent) => {
    if (isRenaming) return
    const { order } = useHostState.getState()
    onKeys(event, {
      ArrowLeft: () => selectNeighbour(agentId, -1),
      ArrowRight: () => selectNeighbour(agentId, 1),
      Home: () => select(order[0]),
      End: () => select(order.at(-1)),
      Enter: focusPrompt,
      Delete: () => closeAgent(info),
    })
  }
  const onDrop = ({ dataTransfer }: DragEvent) =>
    dataTransfer.types.includes(DRAG_TYPE) &&
    void tell({ type: 'move', agentId: dataTransfer.getData(DRAG_TYPE), index })

  return (
    <div
      ref={element}
      id={`tab-${agentId}`}
      className="tab"
      role="tab"
      aria-selected={isSelected}
      tabIndex={isSelected ? 0 : -1}
      title={`${isolated(info.name)}: ${isBackground(info) ? 'background session, ' : ''}${status}\n${withMarks(info.folder)}`}
      data-status={info.status}
      draggable={!isRenaming}
      onClick={() => {
        if (isRenaming) return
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
      <StateIcon state={info.status === 'idle' && isFinished(tasks) ? 'completed' : info.status} />
      {isBackground(info) ? (
        <Layers2 size={12} aria-label="Background session" />
      ) : (
        info.kind === 'watched' && <Eye size={12} aria-label="Watched" />
      )}
      {isRenaming ? <TabNameField agent={info} /> : <span className="tab-name truncate">{info.name}</span>}{' '}
      <span className="tab-status">{status}</span>{' '}
      {progress.total > 0 && <span className="tab-count">{fraction(progress)}</span>}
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
