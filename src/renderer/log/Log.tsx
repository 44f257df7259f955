import './log.css'
import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import { memo, useCallback, useEffect, useLayoutEffect, useMemo, useRef, type CSSProperties } from 'react'
import { outboxOf, requestsOf } from '../../core/agent/info'
import type { AgentProps } from '../agent/agent-props'
import { showLatest } from '../commands/actions'
import { tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { toggled } from '../common/toggled'
import { LogFind } from '../find/LogFind'
import { Outbox } from '../outbox/Outbox'
import { TypedCommands } from '../outbox/TypedCommands'
import { useDraft, useImages } from '../state/drafts'
import { changeView, useUi, useView, viewOf } from '../state/ui'
import { useAgent } from '../state/host-state'
import { LogRow } from './LogRow'
import { estimatedHeight } from './row-sizes'
import { layOutLog } from './rows'
import { useEarlierEntries } from './useEarlierEntries'
import { useFirstEntry } from './useFirstEntry'
import { useLogAnchor } from './useLogAnchor'
import { useSelectedRows } from './useSelectedRows'

/** The draft changes the prompt's height, and the log's shift must not look like the person scrolling. */
function HeldAboveDraft({ agentId, holdAnchor }: { agentId: string; holdAnchor: () => void }) {
  useDraft(agentId)
  useImages(agentId)
  useLayoutEffect(holdAnchor)
  return null
}

/** Each drawing forces a layout, to hold the anchor. So it is not drawn for a change of the overlay above it. */
export const Log = memo(function Log({ info, lists }: AgentProps) {
  const { id: agentId, kind, isLoading } = info
  const [outbox, requests] = [outboxOf(info), requestsOf(info)]
  const entries = useAgent(agentId, (agent) => agent.entries)
  const logFrom = useAgent(agentId, (agent) => agent.logFrom)
  const opened = useView(agentId, (view) => view.opened)
  const firstNewId = useView(agentId, (view) => view.fresh?.entryId)
  const jump = useUi((ui) => ui.jump)
  const isFinding = useUi((ui) => ui.findingId === agentId)
  const layoutStart = useFirstEntry(agentId, entries ?? [], logFrom)
  const skipped = layoutStart.first - (logFrom ?? 0)
  const rows = useMemo(
    () => layOutLog(entries?.slice(skipped) ?? [], lists, opened, firstNewId),
    [entries, skipped, lists, opened, firstNewId],
  )
  const scroller = useRef<HTMLDivElement>(null)

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimatedHeight(rows[index]),
    rangeExtractor: useSelectedRows(rows),
    paddingStart: 12,
    paddingEnd: 12,
  })
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = () => false
  const { isFollowing, holdAnchor, onScroll, stayHere } = useLogAnchor(agentId, virtualizer)
  const bringEarlier = useEarlierEntries(agentId, layoutStart, rows, virtualizer)
  useEffect(() => () => useUi.setState({ jump: undefined }), [])

  const toggle = useCallback(
    (key: string) => {
      stayHere()
      changeView(agentId, { opened: toggled(viewOf(agentId).opened, key) })
    },
    [agentId, stayHere],
  )

  return (
    <div className="log-frame" data-following={isFollowing}>
      <div
        ref={scroller}
        className="log"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        onScroll={onScroll}
        onWheel={bringEarlier}
      >
        {rows.length + outbox.length + requests.length === 0 && !info.typedCommands && logFrom === 0 && !isLoading && (
          <p className="log-empty">
            {kind === 'conversation'
              ? 'Tell the agent what to do. Its tasks will show below.'
              : kind === 'command'
                ? 'It has printed nothing.'
                : 'Nothing has been said yet.'}
          </p>
        )}
        <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index]
            return (
              row && (
                <div
                  key={key}
                  ref={virtualizer.measureElement}
                  className="log-row"
                  data-index={index}
                  data-key={key}
                  data-kind={row.kind}
                  data-jumped-to={jump?.rowKey === key || undefined}
                  style={{ top: start, '--depth': row.depth } as CSSProperties}
                >
                  <LogRow row={row} onToggle={toggle} />
                </div>
              )
            )
          })}
        </div>
        <TypedCommands agentId={agentId} commands={info.typedCommands} />
        <Outbox agentId={agentId} messages={outbox} />
      </div>
      <HeldAboveDraft agentId={agentId} holdAnchor={holdAnchor} />
      {isFinding && <LogFind agentId={agentId} />}
      {!isFollowing && (
        <button className="log-follow" title={tooltipOf(COMMANDS.latest)} onClick={() => showLatest(agentId)}>
          <ArrowDown size={12} /> Latest
        </button>
      )}
    </div>
  )
})
