import './agent.css'
import './low-window.css'
import { useEffect, useLayoutEffect } from 'react'
import { labelOf, outboxOf, requestsOf, type AgentInfo } from '../../core/agent/info'
import { canAttach, isClaude, isLiveTerminal } from '../../core/agent/status'
import { THIS_MACHINE } from '../../core/protocol/links'
import { focusPrompt } from '../common/focus'
import { Log } from '../log/Log'
import { LinkBar } from '../machines/LinkBar'
import { Outbox } from '../outbox/Outbox'
import { Prompt } from '../prompt/Prompt'
import { RequestCard } from '../requests/RequestCard'
import { WorkerBar } from '../runs/WorkerBar'
import { useSetting } from '../state/settings'
import { changeView, NEW_OVERLAY, useUi, useView } from '../state/ui'
import { useAgent, useHostState } from '../state/host-state'
import { OverlayRehearsal } from '../tasks/OverlayRehearsal'
import { Strip } from '../tasks/Strip'
import { TaskOverlay } from '../tasks/TaskOverlay'
import { LazyTerminalView } from '../terminal/LazyTerminalView'
import { ShellPanel } from '../terminal/ShellPanel'
import { AgentId } from './agent-id'
import { Announcer } from './Announcer'
import { BackgroundBar } from './BackgroundBar'
import { BackgroundCommands } from './BackgroundCommands'
import { Footer } from './Footer'
import { PaneTitle } from './PaneTitle'
import { selectPane } from './panes'
import { ArrivalBar, CommandBar, StoppedBar, TranscriptBar } from './StatusBar'
import { useSeeing } from './useSeeing'

function ProcessBar({ info }: { info: AgentInfo }) {
  if (info.command) return <CommandBar info={info} />
  return canAttach(info) ? <BackgroundBar info={info} /> : !info.isConnected && <StoppedBar info={info} />
}

export function AgentView({ agentId, isPaired }: { agentId: string; isPaired?: boolean }) {
  const isSelected = useHostState((state) => state.selectedId === agentId)
  const info = useAgent(agentId, (agent) => agent.info)
  const lists = useAgent(agentId, (agent) => agent.lists)
  const overlay = useView(agentId, (view) => view.overlay)
  const showsTranscript = useView(agentId, (view) => view.showsTranscript)
  const isPinned = useSetting('pinsTasks')
  useLayoutEffect(() => {
    if (isPinned && !overlay) changeView(agentId, { overlay: NEW_OVERLAY })
  }, [agentId, isPinned, overlay])
  // Close the find bar on leaving the tab, or it would take the focus each time that the tab comes back.
  useLayoutEffect(() => (isSelected ? () => useUi.setState({ findingId: undefined }) : undefined), [isSelected])
  // Whatever has selected this one of two agents, the keys must not go on reaching the other.
  useLayoutEffect(() => {
    if (isSelected && document.activeElement?.closest('.agent:not([data-selected])')) focusPrompt()
  }, [isSelected])
  useSeeing(agentId, info)
  // A detach takes away the terminal that had the focus, and brings no prompt to take it.
  const isAttached = info?.isAttached
  useEffect(() => {
    if (isAttached) return () => void (document.activeElement === document.body && focusPrompt())
  }, [isAttached])
  if (!info || !lists) return null
  const [request, ...others] = requestsOf(info)
  const isOutOfReach = info.lastHeardAt !== undefined
  const hasTerminal = isLiveTerminal(info)

  return (
    <AgentId value={agentId}>
      <section
        className="agent"
        role="tabpanel"
        aria-label={labelOf(info)}
        data-selected={isSelected || undefined}
        data-out-of-reach={isOutOfReach || undefined}
        onPointerDownCapture={isPaired ? () => selectPane(agentId) : undefined}
        onFocusCapture={isPaired ? () => selectPane(agentId) : undefined}
        onDragEnter={isPaired ? () => selectPane(agentId) : undefined}
      >
        {isPaired && <PaneTitle info={info} />}
        {info.isDemo && (
          <p className="demo-label">
            <strong>Demo</strong> A replay with made-up content. No model runs, and none of your files change.
          </p>
        )}
        <LinkBar machine={info.machine ?? THIS_MACHINE} lastHeardAt={info.lastHeardAt} />
        <ArrivalBar agentId={agentId} leadId={info.worker?.leadId} />
        {info.worker && <WorkerBar info={info} worker={info.worker} />}
        <div className="stage-and-tasks" data-pinned={isPinned || undefined}>
          <div className="stage">
            {hasTerminal && !showsTranscript ? (
              <LazyTerminalView agentId={agentId} />
            ) : (
              <Log info={info} lists={lists} />
            )}
            {hasTerminal && !showsTranscript && (
              <Outbox
                agentId={agentId}
                messages={outboxOf(info).filter(({ state }) => state === 'not-sent')}
                canEdit={false}
              />
            )}
            {request && <RequestCard key={request.id} agentId={agentId} request={request} others={others.length} />}
          </div>
          {overlay && isSelected && <TaskOverlay info={info} lists={lists} view={overlay} isPinned={isPinned} />}
          {!overlay && lists.length > 0 && <OverlayRehearsal info={info} lists={lists} />}
        </div>
        <ShellPanel info={info} />
        <BackgroundCommands info={info} />
        {hasTerminal && showsTranscript && <TranscriptBar agentId={agentId} />}
        {!isOutOfReach && <ProcessBar info={info} />}
        <Strip info={info} lists={lists} />
        {!hasTerminal && isClaude(info) && <Prompt info={info} />}
        <Footer info={info} />
        <Announcer info={info} lists={lists} />
      </section>
    </AgentId>
  )
}
