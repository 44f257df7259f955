import { Columns2, Pin, X } from 'lucide-react'
import type { AgentInfo } from '../../core/agent/info'
import { earlierLists, fraction, mainList, progressOf } from '../../core/tasks/progress'
import { standingsOf, type TaskState } from '../../core/tasks/standing'
import type { AgentProps } from '../agent/agent-props'
import { reviewProgress } from '../changes/scope-rows'
import { toggleSplit, useChangesUi } from '../changes/state'
import { openRunOf } from '../runs/task-state'
import { closeTasks, pinTasks, showMode } from './showing'
import { changeOverlay, type OverlayMode, type OverlayView } from '../state/ui'
import { focusOverlay } from './focus'

const MODE_NAMES = { list: 'List', graph: 'Graph', timeline: 'Timeline', messages: 'Messages', changes: 'Changes' }

/** The views on offer. Each keeps its key when one before it is absent. */
export const modesOf = ({ team, review }: AgentInfo) =>
  (Object.keys(MODE_NAMES) as OverlayMode[])
    .map((mode, index) => ({ mode, key: `${index + 1}` }))
    .filter(({ mode }) => (mode === 'messages' ? team : mode !== 'changes' || review))

function reviewSummaryOf({ info: { review }, lists }: AgentProps): string {
  const progress = progressOf(mainList(lists)?.tasks ?? [])
  const { finished = [], awaiting = [] } = review ? reviewProgress(lists, review) : {}
  const reviewed = `${finished.length - awaiting.length} of ${finished.length} reviewed`
  return [progress.total > 0 && fraction(progress), finished.length > 0 && reviewed].filter(Boolean).join(' · ')
}

function SplitToggle() {
  const isSplit = useChangesUi((ui) => ui.isSplit)
  const onClick = () => {
    toggleSplit()
    focusOverlay()
  }
  return (
    <button
      className="overlay-toggle overlay-split"
      title="Side by side (S)"
      aria-label="Side by side"
      aria-pressed={isSplit}
      onClick={onClick}
    >
      <Columns2 size={14} />
    </button>
  )
}

function summaryOf({ info, lists }: AgentProps): string {
  const list = mainList(lists)
  if (!list || progressOf(list.tasks).total === 0) return ''
  // The run's bar has the counts.
  if (openRunOf(info)?.listId === list.id) return fraction(progressOf(list.tasks))
  const count = (state: TaskState) => standingsOf(list).filter((standing) => standing.state === state).length
  const waiting = info.team?.members.filter(({ state }) => state === 'needs-you').length ?? 0
  const counts = { 'needs you': waiting, ready: count('ready'), blocked: count('blocked') }
  const parts = Object.entries(counts).flatMap(([word, number]) => (number > 0 ? `${number} ${word}` : []))
  return [fraction(progressOf(list.tasks)), ...parts].join(' · ')
}

function OwnerControls({ agentId, view, owners }: { agentId: string; view: OverlayView; owners: string[] }) {
  const choices = [undefined, ...new Set([...owners, ...(view.owner ? [view.owner] : [])]), '']
  return (
    <>
      {view.mode === 'list' && (
        <button
          className="overlay-toggle"
          title="Group by owner (G)"
          aria-label="Group by owner"
          aria-pressed={view.isGrouped ?? false}
          onClick={() => changeOverlay(agentId, { isGrouped: !view.isGrouped })}
        >
          Group
        </button>
      )}
      <select
        className="field"
        aria-label="Filter by owner"
        value={choices.indexOf(view.owner)}
        onChange={({ target }) => changeOverlay(agentId, { owner: choices[Number(target.value)] })}
      >
        {choices.map((owner, index) => (
          <option key={index} value={index}>
            {owner === undefined ? 'All owners' : owner || 'No owner'}
          </option>
        ))}
      </select>
    </>
  )
}

interface Props extends AgentProps {
  view: OverlayView
  owners: string[]
  isPinned?: boolean
}

export function OverlayHeader({ info, lists, view, owners, isPinned = false }: Props) {
  const earlierCount = earlierLists(lists).length
  const hasOwners = owners.length > 0 || view.owner !== undefined || view.isGrouped
  const isChanges = view.mode === 'changes'
  const summary = (isChanges ? reviewSummaryOf : summaryOf)({ info, lists })
  return (
    <header>
      <div className="overlay-lines">
        <div className="overlay-title" data-team={info.team ? true : undefined}>
          <h2>Tasks</h2>
          <span className="muted truncate" title={summary}>
            {summary}
          </span>
        </div>
        <div className="overlay-controls">
          {earlierCount > 0 && (view.mode === 'list' || view.mode === 'timeline') && (
            <button
              className="overlay-toggle"
              aria-pressed={view.showsEarlier ?? false}
              onClick={() => changeOverlay(info.id, { showsEarlier: !view.showsEarlier })}
            >
              Earlier ({earlierCount})
            </button>
          )}
          {hasOwners && !isChanges && <OwnerControls agentId={info.id} view={view} owners={owners} />}
          {isChanges ? (
            <SplitToggle />
          ) : (
            <input
              id="task-filter"
              className="field"
              type="search"
              aria-label="Filter tasks"
              placeholder="Filter"
              value={view.filter}
              onChange={({ target }) => changeOverlay(info.id, { filter: target.value })}
            />
          )}
          <div className="overlay-modes" role="group" aria-label="View">
            {modesOf(info).map(({ mode, key }) => (
              <button
                key={mode}
                className="overlay-toggle"
                title={`${MODE_NAMES[mode]} (${key})`}
                aria-pressed={view.mode === mode}
                onClick={() => showMode(info.id, mode)}
              >
                {MODE_NAMES[mode]}
              </button>
            ))}
          </div>
        </div>
      </div>
      <button
        className="overlay-close"
        aria-label="Pin"
        title="Pin at the side (P)"
        aria-pressed={isPinned}
        onClick={() => pinTasks(info.id)}
      >
        <Pin size={14} />
      </button>
      <button className="overlay-close" aria-label="Close" onClick={() => closeTasks(info.id)}>
        <X size={14} />
      </button>
    </header>
  )
}
