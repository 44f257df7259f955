import { ArrowLeft, Eye, ScrollText } from 'lucide-react'
import { useEffect } from 'react'
import { labelOf, type AgentInfo } from '../../core/agent/info'
import { isolated } from '../../core/invisibles'
import { goBack, showTranscript } from '../commands/actions'
import { focusPrompt } from '../common/focus'
import { keyLabel, withKey } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { Literal } from '../common/Literal'
import { StateIcon } from '../common/StateIcon'
import { tell } from '../state/host'
import { useUi } from '../state/ui'
import { useAgent } from '../state/host-state'

function stoppedText({ kind, problem, cannotResume, session }: AgentInfo): string {
  const { link, waitingFor, memberId, background } = session ?? {}
  if (waitingFor && background) return `It is waiting: ${waitingFor}. Attach to its background session to answer.`
  if (waitingFor && memberId) return `It is waiting in its main agent's window: ${waitingFor}.`
  if (waitingFor) return `It is waiting in its own window: ${waitingFor}.`
  if (cannotResume) return `Watching, read-only. ${cannotResume}`
  if (kind === 'watched' && link?.isCertain === false)
    return `This session is not running. If it was on a shared list, ${withKey('pick that', COMMANDS.tasks)} before you resume.`
  if (kind === 'watched') return 'This session is not running.'
  return neverStarted(problem)
    ? 'The agent could not start.'
    : 'The agent is not running. Sending a message also resumes it.'
}

const neverStarted = (problem: AgentInfo['problem']) =>
  problem?.kind === 'missing-program' || problem?.kind === 'bad-folder'

/** Under a log that no process of ours is writing. */
export function StoppedBar({ info }: { info: AgentInfo }) {
  const { id, status, problem, cannotResume, isLoading } = info
  const resume = () => void tell({ type: 'resume', agentId: id }).then(focusPrompt)
  return (
    <div className="status-bar">
      {cannotResume ? <Eye size={14} className="muted" aria-hidden /> : <StateIcon state={status} />}
      <span className="spacer">{isLoading ? 'Reading its transcript…' : stoppedText(info)}</span>
      {!cannotResume && !isLoading && (
        <button className="button primary" onClick={resume}>
          {neverStarted(problem) ? 'Try again' : 'Resume'}
        </button>
      )}
    </div>
  )
}

export function CommandBar({ info: { command, status, isConnected } }: { info: AgentInfo }) {
  const action = isConnected ? COMMANDS.stop : COMMANDS.runAgain
  return (
    <div className="status-bar">
      <StateIcon state={status} />
      <code className="truncate selectable" title={command?.line}>
        <Literal text={command?.line ?? ''} />
      </code>
      <span className={`command-exit spacer ${status === 'failed' ? 'danger' : 'muted'}`}>
        {command?.exit ?? 'is running'}
      </span>
      <button className="button" onClick={action.run}>
        {isConnected ? 'Stop' : 'Run again'} <kbd aria-hidden>{keyLabel(action)}</kbd>
      </button>
    </div>
  )
}

export function TranscriptBar({ agentId }: { agentId: string }) {
  return (
    <div className="status-bar">
      <ScrollText size={14} className="muted" aria-hidden />
      <span className="spacer">This is the transcript. The terminal runs on behind it.</span>
      <button className="button" onClick={() => showTranscript(agentId, false)}>
        Back to the terminal <kbd>Esc</kbd>
      </button>
    </div>
  )
}

/** The way back after a jump from another tab. It goes when the person leaves this tab in any way. */
export function ArrivalBar({ agentId, leadId }: { agentId: string; leadId?: string }) {
  const arrival = useUi((ui) => (ui.arrival?.toId === agentId ? ui.arrival : undefined))
  const origin = useAgent(arrival?.fromId ?? '', ({ info }) => labelOf(info))
  useEffect(() => () => useUi.setState((ui) => (ui.arrival?.toId === agentId ? { arrival: undefined } : ui)), [agentId])
  // A worker's own bar leads back to its lead.
  if (origin === undefined || (arrival?.fromId === leadId && !arrival?.note)) return null
  return (
    <div className="arrival-bar">
      <button className="link truncate" onClick={goBack}>
        <ArrowLeft size={12} aria-hidden /> Back to {isolated(origin)} <kbd>Esc</kbd>
      </button>
      <span role="status">{arrival?.note}</span>
    </div>
  )
}
