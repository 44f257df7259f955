import './changes.css'
import { useLayoutEffect, useMemo, useRef, useState, type FocusEvent, type KeyboardEvent, type ReactNode } from 'react'
import type { ReviewInfo } from '../../core/changes/review'
import { runTaskIn, workerOn } from '../../core/runs/task-scopes'
import { plural } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import { showTranscript } from '../commands/actions'
import { bindingLabel } from '../common/key-labels'
import { matches } from '../common/key-press'
import { tell } from '../state/host'
import { changeOverlay, type OverlayView } from '../state/ui'
import { focusOverlay } from '../tasks/focus'
import { OverlayFooter } from '../tasks/OverlayFooter'
import { toggleTasks } from '../tasks/showing'
import { actionsOn, focusDiff } from './actions'
import { saveDraft, withDrafts } from './comments'
import { DiffPane } from './DiffPane'
import { diffKeys, keyOf, reviewKeys } from './keys'
import { actsOffered } from './offers'
import { COMMENTS, firstScope, reviewProgress, scopeRows } from './scope-rows'
import { ScopeTree, type Node } from './ScopeTree'
import { useDrafts } from './state'
import { useScope, type ScopeView } from './useScope'

const SEND_KEY = '$mod+Enter'

function whyEmpty({ scope, answer }: ScopeView, { scopes }: ReviewInfo): string {
  if (scope === COMMENTS) return 'No comment waits to be sent.'
  const count = answer?.changes?.commands.length ?? 0
  const isUnsure = scopes[scope]?.isIncomplete ?? (!scopes[scope] && Boolean(answer?.changes?.places?.length))
  const changes = isUnsure ? 'No change was seen' : 'No file changed'
  return count > 0 ? `${changes}. ${plural(count, 'command')} ran.` : `${changes}.`
}

interface Props extends AgentProps {
  review: ReviewInfo
  view: OverlayView
  onRemark: (text: string) => void
  /** What the overlay puts between a view and its footer. */
  children: ReactNode
}

export function Changes({ info, lists, review, view: overlay, onRemark, children }: Props) {
  const agentId = info.id
  const drafts = useDrafts(agentId)
  const remarks = useMemo(() => withDrafts(review.comments, drafts), [review.comments, drafts])
  const wanted = overlay.scope ?? firstScope(info, lists, review, overlay.selectedKey)
  const hasRemarks = remarks.length > 0
  const rows = useMemo(() => scopeRows(info, lists, wanted, hasRemarks), [info, lists, wanted, hasRemarks])
  const hasFinishedTasks = useMemo(
    () => reviewProgress(lists, review).finished.some((some) => !review.scopes[some]?.isOfRun),
    [lists, review],
  )
  // A scope goes when its task is deleted, or its undo is taken back.
  const scope = rows.some((row) => row.scope === wanted) ? wanted : firstScope(info, lists, review, overlay.selectedKey)
  // Once chosen, the scope does not wander as tasks are reviewed.
  useLayoutEffect(() => {
    if (scope !== overlay.scope) changeOverlay(agentId, { scope })
  }, [agentId, scope, overlay.scope])

  const view = useScope(agentId, scope, review, remarks)
  const latest = useRef(view)
  useLayoutEffect(() => void (latest.current = view))
  const actions = useMemo(() => actionsOn(() => latest.current), [])
  const [place, setPlace] = useState<'scope' | 'file' | 'diff'>('scope')
  const isInDiff = place === 'diff'
  const isOnFile = place !== 'scope' && view.shown !== undefined

  function select({ row, shown }: Node): void {
    changeOverlay(agentId, { scope: row.scope, ...(row.task && { selectedKey: row.task.key }) })
    setPlace(shown ? 'file' : 'scope')
    if (shown) actions.moveToFile(shown.key)
  }

  function moveByScope(step: number): void {
    const row = rows[rows.findIndex((other) => other.scope === scope) + step]
    document.getElementById('changes-scopes')?.focus()
    if (row) select({ row })
  }

  /** From a comment's field, that comment goes too. Other drafts stay behind. */
  async function send(): Promise<void> {
    const { item } = view
    const field = document.activeElement
    const isTyped = field instanceof HTMLTextAreaElement && field.value.trim() !== ''
    const typed = isTyped && item?.kind === 'remark' ? item.remark : undefined
    if (!typed && review.comments.length === 0) return onRemark('There is no comment to send. M writes one.')
    focusOverlay()
    if (typed && !(await saveDraft(agentId, typed))) return
    if (!(await tell({ type: 'send-comments', agentId }))) return
    const sent = [...review.comments, ...(typed ? [typed] : [])]
    const isForWorker = (comment: { scope: string }) => workerOn(runTaskIn(info.run, comment.scope)) !== undefined
    if (sent.every(isForWorker)) return onRemark('Sent to the worker.')
    if (info.kind !== 'terminal')
      return onRemark(sent.some(isForWorker) ? 'Sent to the agent and its workers.' : 'Sent to the agent.')
    // In a terminal the message is only pasted, so go there for the person to press Enter.
    toggleTasks(agentId)
    showTranscript(agentId, false)
  }

  const inDiff = (act: () => void) => {
    focusDiff()
    act()
  }
  const offered = actsOffered(info, scope)
  const keys = reviewKeys({ ...offered, view, actions, isOnFile, hasFinishedTasks, moveByScope, inDiff })

  function onKeyDown(event: KeyboardEvent): void {
    const { repeat, nativeEvent } = event
    const target = event.target as Element
    if (event.defaultPrevented || nativeEvent.isComposing) return
    const available = target.id === 'changes-diff' ? [...diffKeys(view, actions), ...keys] : keys
    const pressed = target.matches('textarea') ? undefined : keyOf(event)
    const action = matches(nativeEvent, SEND_KEY)
      ? { key: SEND_KEY, run: send }
      : available.find(({ key }) => key === pressed)
    if (!action) return
    event.preventDefault()
    if (!repeat || 'repeats' in action) action.run()
  }

  function onFocus({ target }: FocusEvent): void {
    if (target.closest('#changes-diff')) setPlace('diff')
    else if (target.id === 'changes-scopes' && isInDiff) setPlace('file')
  }

  return (
    <div className="changes" onKeyDown={onKeyDown} onFocus={onFocus}>
      <div className="overlay-body">
        <ScopeTree {...{ rows, view, review, remarks, isOnFile }} takesKeys={!isInDiff} onSelect={select} />
        <DiffPane
          canUndo={offered.canUndo}
          view={view}
          actions={actions}
          takesKeys={isInDiff}
          emptyText={whyEmpty(view, review)}
        />
      </div>
      {children}
      <OverlayFooter actions={keys}>
        {review.comments.length > 0 && (
          <button className="link changes-send" onClick={() => void send()}>
            Send {plural(review.comments.length, 'comment')} <kbd aria-hidden>{bindingLabel(SEND_KEY)}</kbd>
          </button>
        )}
      </OverlayFooter>
    </div>
  )
}
