// What a person can do to agents, by key or by pointer.
import { labelOf, outboxOf, requestsOf, type AgentInfo } from '../../core/agent/info'
import { endsWithWindow } from '../../core/agent/kept'
import { nextInNeed } from '../../core/agent/news'
import { ownNeedOf, unattendedTaskOf } from '../../core/agent/run-status'
import { EVERYDAY_MODES } from '../../core/launch/modes'
import { DETACH_KEY, hasOwnPrograms, hasWorkToLose, isBusy, isLiveConversation } from '../../core/agent/status'
import { isolated } from '../../core/invisibles'
import { plural } from '../../core/text'
import { withDrafts } from '../changes/comments'
import { draftsOf, dropDrafts } from '../changes/state'
import { focusPrompt, refocusAfter } from '../common/focus'
import { stepThrough } from '../common/keys'
import { goToRun } from '../runs/go-to'
import { canFinish, openFinish } from '../finish/open'
import { draftOf, imagesOf, returnToDraft } from '../state/drafts'
import { ask, showError, tell } from '../state/host'
import { currentSettings } from '../state/settings'
import { changeView, useUi, viewOf, type Question } from '../state/ui'
import { agentsOf, useHostState } from '../state/host-state'
import { tabOrder } from '../tabs/order'
import { focusOverlay } from '../tasks/focus'
import { isInTasks, toggleTasks } from '../tasks/showing'

/** A call that still runs is among this many of the last entries. */
const RECENT_ENTRIES = 100

export const askFirst = (question: Question) => useUi.setState({ question })
const allAgents = () => agentsOf(useHostState.getState()).map(({ info }) => info)
const namesOf = (agents: AgentInfo[]) => agents.map((agent) => isolated(labelOf(agent))).join(', ')

export function select(agentId: string | undefined): void {
  if (agentId) void tell({ type: 'select', agentId })
}

export function selectNeighbour(agentId: string, step: number): void {
  const order = tabOrder()
  select(stepThrough(order, order.indexOf(agentId), step))
}

/** What closing an agent would lose, a sentence for each thing. */
export function lossesAtClose(agent: AgentInfo): string[] {
  const { id, session, review } = agent
  const { undos = [] } = review ?? {}
  const comments = withDrafts(review?.comments ?? [], draftsOf(id))
  const beside = session?.backgroundWork ? `, with ${session.backgroundWork}` : ''
  const hasMessage = draftOf(id).trim() !== '' || imagesOf(id).length + outboxOf(agent).length > 0
  return [
    hasWorkToLose(agent)
      ? `It is still at work${beside}. Closing ends it and all that it started.`
      : hasMessage && 'It has a message that you have not sent.',
    hasOwnPrograms(agent) && 'What you run in its shell ends too.',
    comments.length > 0 && `Closing deletes ${plural(comments.length, 'comment')} that you have not sent.`,
    undos.length > 0 &&
      `Closing deletes its checkpoints, so what ${plural(undos.length, 'undo')} took away cannot be brought back.`,
  ].filter((loss) => typeof loss === 'string')
}

export function closeAtOnce(agentId: string): void {
  void tell({ type: 'close', agentId }).then((isClosed) => isClosed && dropDrafts(agentId))
}

export function closeAgent(agent: AgentInfo): void {
  if (canFinish(agent) && !agent.isDemo) openFinish(agent.id, true)
  else closeWithoutFinishing(agent)
}

export function closeWithoutFinishing(agent: AgentInfo): void {
  const confirm = () => closeAtOnce(agent.id)
  const body = lossesAtClose(agent).join(' ')
  if (body) askFirst({ title: `Close ${isolated(labelOf(agent))}?`, body, action: 'Close agent', confirm })
  else confirm()
}

export function interrupt(agent: AgentInfo): void {
  const { id: agentId, status, session } = agent
  const endedByInterrupt = session?.endedByInterrupt
  if (!isBusy(status) && !endedByInterrupt) return
  const confirm = () =>
    void ask({ type: 'interrupt', agentId }).then((waiting) => returnToDraft(agentId, waiting), showError)
  if (!endedByInterrupt) return confirm()
  askFirst({
    title: `Interrupt ${isolated(labelOf(agent))}?`,
    body: `This ends its ${endedByInterrupt}.`,
    action: 'Interrupt',
    confirm,
  })
}

export function compact(agent: AgentInfo): void {
  const isUnderWay = agent.facts.isCompacting || outboxOf(agent).some(({ text }) => text === '/compact')
  showLatest(agent.id)
  if (!isUnderWay) void tell({ type: 'send', agentId: agent.id, text: '/compact' })
}

/** The ids of the calls that the agent has been waiting for long enough for Claude Code to say so. */
export function slowCommandsOf(agentId: string): string[] {
  const { entries = [], info } = useHostState.getState().agents[agentId] ?? {}
  if (info?.status !== 'working' || !isLiveConversation(info)) return []
  return entries
    .slice(-RECENT_ENTRIES)
    .flatMap((entry) => (entry.kind === 'tool' && entry.job && entry.state === 'running' ? entry.callId : []))
}

export function sendToBackground({ id: agentId }: AgentInfo): void {
  for (const callId of slowCommandsOf(agentId)) void tell({ type: 'send-to-background', agentId, callId })
}

export function reconnectServer(agentId: string, name: string): void {
  focusPrompt()
  void tell({ type: 'reconnect-server', agentId, name })
}

export function confirmQuit(): void {
  const ending = allAgents().filter(endsWithWindow)
  const how = ending.every(hasWorkToLose) ? 'Still at work' : 'Still at work, or with a shell open'
  const body = `${how}: ${namesOf(ending)}. Quitting ends them and all that they started, unless you keep them running. Their tabs come back either way.`
  const keep = async () => {
    const kept = await Promise.all(ending.map(({ id }) => tell({ type: 'keep', agentId: id, isKept: true })))
    if (kept.every(Boolean)) window.taskdeck.quit()
  }
  const otherwise = { action: 'Keep running', confirm: () => void keep() }
  askFirst({ title: 'Quit Taskdeck?', body, action: 'Quit', confirm: () => window.taskdeck.quit(), otherwise })
}

/** Ends their processes and keeps their tabs. Asks first if that would cut work short. */
export function stopAgents(agents: AgentInfo[] = allAgents()): void {
  const running = agents.filter(({ isConnected, isAttached }) => isConnected && !isAttached)
  const atWork = running.filter(hasWorkToLose)
  const confirm = () => running.forEach(({ id }) => void tell({ type: 'stop', agentId: id }))
  if (atWork.length === 0) return confirm()
  askFirst({
    title: `Stop ${running.length === 1 ? namesOf(running) : plural(running.length, 'agent')}?`,
    body: `Still at work: ${namesOf(atWork)}. Stopping ends that work. A message resumes an agent.`,
    action: 'Stop',
    confirm,
  })
}

export function showTranscript(agentId: string, showsTranscript: boolean): void {
  refocusAfter(() => changeView(agentId, { showsTranscript }))
}

export function showLatest(agentId: string): void {
  changeView(agentId, { anchor: 'end' })
  focusPrompt()
}

export function canGoBack({ id }: AgentInfo): boolean {
  const { fromId = '', toId } = useUi.getState().arrival ?? {}
  return toId === id && useHostState.getState().order.includes(fromId)
}

/** Undoes a jump to another tab. */
export function goBack(): void {
  const { arrival } = useUi.getState()
  if (!arrival) return
  changeView(arrival.toId, { showsTranscript: false })
  // Focus the tasks, where the jump began. Pinned ones would not take the focus, and a second Esc would interrupt the agent.
  void tell({ type: 'select', agentId: arrival.fromId }).then(() => requestAnimationFrame(focusOverlay))
}

export function escape(agent: AgentInfo): void {
  if (isInTasks(agent.id)) toggleTasks(agent.id)
  else if (useUi.getState().findingId === agent.id) stopFinding()
  else if (canGoBack(agent)) goBack()
  else if (viewOf(agent.id).showsTranscript) showTranscript(agent.id, false)
  else interrupt(agent)
}

export function find(agentId: string): void {
  // A floating overlay would cover what is found.
  if (!currentSettings().pinsTasks) changeView(agentId, { overlay: undefined })
  useUi.setState({ findingId: agentId })
  document.querySelector<HTMLInputElement>('#find')?.select()
}

export const stopFinding = () => refocusAfter(() => useUi.setState({ findingId: undefined }))

export function reopen({ id, kind }: AgentInfo): void {
  changeView(id, { showsTranscript: false, anchor: 'end', opened: [] })
  void tell({ type: 'reopen', agentId: id, kind: kind === 'terminal' ? 'conversation' : 'terminal' }).then(focusPrompt)
}

export function attach({ id }: AgentInfo): void {
  changeView(id, { showsTranscript: false })
  void tell({ type: 'reopen', agentId: id, kind: 'terminal' }).then(focusPrompt)
}

export function detach({ id }: AgentInfo): void {
  void tell({ type: 'write-terminal', agentId: id, data: DETACH_KEY })
}

const modeChanges = new Map<string, Promise<unknown>>()

/** Each press waits for the one before it, so that two quick ones go two modes on. */
export function nextMode({ id }: AgentInfo): void {
  const step = () => {
    const mode = useHostState.getState().agents[id]?.info.facts.mode ?? 'default'
    return tell({
      type: 'set-mode',
      agentId: id,
      mode: stepThrough(EVERYDAY_MODES, EVERYDAY_MODES.indexOf(mode), 1) ?? mode,
    })
  }
  modeChanges.set(id, modeChanges.get(id)?.then(step) ?? step())
}

/** Starts with the agent in view, unless the person is at its request already. */
export function goToNextInNeed(current: AgentInfo): void {
  const isAtRequest = Boolean(document.activeElement?.closest('[data-request]'))
  const next = requestsOf(current).length > 0 && !isAtRequest ? current : nextInNeed(allAgents(), current)
  if (!next) return
  if (next.status !== 'needs-you' && next.run && ownNeedOf(next.run))
    return goToRun(next.id, unattendedTaskOf(next.run))
  if (next.status === 'needs-you') {
    changeView(next.id, { overlay: undefined, showsTranscript: false })
    if (requestsOf(next).length > 0) useUi.setState({ answeringId: next.id })
  }
  select(next.id)
}
