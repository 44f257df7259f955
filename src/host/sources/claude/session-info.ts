// How a session stands, from its pipes or from its files.
import type { AgentStatus, LinkInfo, SessionInfo } from '../../../core/agent/info'
import { keepsNoSessionFile } from '../../../core/formats/claude/versions'
import { backgroundWorkOf, endedByInterrupt } from '../../../core/agent/background-work'
import { heldElsewhere } from '../../../core/log/problems'
import { teammateName } from '../../../core/team/mail'
import type { ClaudeTab } from '../../storage/tab-format'
import { STATUS_OF } from '../../sessions/catalog'
import { SILENCE_MS } from '../../system/liveness'
import { terminalIn } from '../../sessions/life'
import type { Session } from '../../sessions/session'
import { askerOf, subagentsOf } from './member-info'

/** A file that is unreadable for less than this is only being written. */
const FAULT_PATIENCE_MS = 1_000

const isHeldAtStart = ({ life }: Session) => life.state === 'unannounced' && life.isHeld

function statusOverPipes({ fold, outbox, tasks: { activity } }: Session, isRunning: boolean): AgentStatus {
  if (fold.requests.length > 0) return 'needs-you'
  if (activity.inTurn || outbox.pending.length > 0) return 'working'
  if (fold.problem) return 'failed'
  if (activity.isBusy || activity.backgroundJobs.length > 0) return 'working'
  return isRunning ? 'idle' : 'ended'
}

/** `isRunning`: a process of ours is behind the session, or is being launched. */
export function statusOf(session: Session, isRunning: boolean): AgentStatus {
  const { presence, tasks, fold } = session
  if (presence === undefined) return statusOverPipes(session, isRunning)
  if (isHeldAtStart(session)) return 'needs-you'
  if (presence === 'stopped' && !isRunning) return fold.problem ? 'failed' : 'ended'
  if (presence === 'busy' || presence === 'waiting') return STATUS_OF[presence]
  if (presence === 'unknown' && tasks.activity.isBusy) return 'working'
  return fold.problem ? 'failed' : 'idle'
}

function waitingFor(session: Session): string | undefined {
  if (isHeldAtStart(session)) return 'a question before it can start'
  return session.presence === 'waiting' ? (session.running?.waitingFor ?? 'your answer') : undefined
}

export function whyCannotResume(
  session: Session,
  { logPath, member, kind }: ClaudeTab,
  isDemo = false,
): string | undefined {
  if (member) return `This is a ${teammateName(member.callId) === undefined ? 'sub-agent' : 'teammate'}'s own output.`
  if (isDemo && kind === 'watched') return 'A real lead runs in a Terminal tab.'
  if (logPath) return 'This is a log, so it cannot be resumed.'
  const jobId = session.running?.background?.jobId
  if (jobId) return `This is a background session. Attach to it, or end it first with claude stop ${jobId}.`
  if (session.running) return heldElsewhere(session.running.pid).cause
  if (session.presence !== 'unknown') return undefined
  return `This version of Claude Code does not say if it is running. It can be resumed after ${SILENCE_MS / 60_000} quiet minutes.`
}

function linkInfo({ linked, life, fold }: Session): LinkInfo | undefined {
  const { link, folder: { faults = [] } = {} } = linked
  if (!link) return undefined
  const lasting = faults.filter(({ since }) => Date.now() - since > FAULT_PATIENCE_MS).map(({ text }) => text)
  const { team: _, ...shown } = link
  const isBlind = terminalIn(life) !== undefined && link.scope === 'session' && keepsNoSessionFile(fold.facts.version)
  const reason = isBlind ? `${link.reason} This version does not say when /clear or /resume leaves it.` : link.reason
  return {
    ...shown,
    reason,
    ...linked.otherAgents,
    trouble: lasting.length > 0 ? `Cannot read ${lasting.slice(0, 3).join('; ')}.` : undefined,
  }
}

export function sessionInfo(session: Session): SessionInfo {
  const { activity } = session.tasks
  const commands = [...activity.jobs].flatMap(([callId, { isBackground, isWorkflow }]) =>
    isBackground && !isWorkflow ? { callId, command: session.fold.log.call(callId)?.target ?? '' } : [],
  )
  const isBetweenTurns = commands.length > 0 && !activity.isBusy && session.outbox.pending.length === 0
  return {
    commands: commands.length > 0 ? commands : undefined,
    isBetweenTurns: isBetweenTurns || undefined,
    link: linkInfo(session),
    subagents: subagentsOf(session),
    waitingFor: waitingFor(session),
    asker: askerOf(session),
    backgroundWork: session.running?.isInShell ? 'a background command' : backgroundWorkOf(activity),
    endedByInterrupt: endedByInterrupt(activity),
    background: session.running?.background,
  }
}
