// How an agent stands, from whichever sources its kind has.
import type { AgentInfo, LinkInfo } from '../../../core/protocol/requests'
import { keepsNoSessionFile } from '../../../core/formats/claude/versions'
import { backgroundWorkOf, endedByInterrupt } from '../../../core/agent/background-work'
import { heldElsewhere } from '../../../core/log/problems'
import type { AgentStatus } from '../../../core/agent/status'
import { teammateName } from '../../../core/team/mail'
import type { ClaudeTab } from '../../storage/tab-format'
import { STATUS_OF } from '../../sessions/catalog'
import { SILENCE_MS } from '../../system/liveness'
import type { Session } from '../../sessions/session'

/** A file that is unreadable for less than this is only being written. */
const FAULT_PATIENCE_MS = 1_000

export type OtherAgents = Pick<LinkInfo, 'others' | 'endedSessions'>

function statusOf({ presence, conversation, tasks, isHeldAtStart }: Session, isRunning: boolean): AgentStatus {
  const { problem } = conversation
  if (presence === undefined) return conversation.status
  if (isHeldAtStart) return 'needs-you'
  if (presence === 'stopped' && !isRunning) return problem ? 'failed' : 'ended'
  if (presence === 'busy' || presence === 'waiting') return STATUS_OF[presence]
  if (presence === 'unknown' && tasks.activity.isBusy) return 'working'
  return problem ? 'failed' : 'idle'
}

function waitingFor({ isHeldAtStart, presence, running }: Session): string | null {
  if (isHeldAtStart) return 'a question before it can start'
  return presence === 'waiting' ? (running?.waitingFor ?? 'your answer') : null
}

export function whyCannotResume(session: Session, { logPath, member, kind }: ClaudeTab, isDemo = false): string | null {
  if (member) return `This is a ${teammateName(member.callId) === undefined ? 'sub-agent' : 'teammate'}'s own output.`
  if (isDemo && kind === 'watched') return 'A real lead runs in a Terminal tab.'
  if (logPath) return 'This is a log, so it cannot be resumed.'
  if (session.running) return heldElsewhere(session.running.pid).cause
  if (session.presence !== 'unknown') return null
  return `This version of Claude Code does not say if it is running. It can be resumed after ${SILENCE_MS / 60_000} quiet minutes.`
}

export function linkInfo({ linked, terminalPid, conversation }: Session, otherAgents: OtherAgents): LinkInfo | null {
  const { link, faults } = linked
  if (!link) return null
  const lasting = faults.filter(({ since }) => Date.now() - since > FAULT_PATIENCE_MS).map(({ text }) => text)
  const { team: _, ...shown } = link
  const isBlind =
    terminalPid !== undefined && link.scope === 'session' && keepsNoSessionFile(conversation.facts.version)
  const reason = isBlind ? `${link.reason} This version does not say when /clear or /resume leaves it.` : link.reason
  return {
    ...shown,
    reason,
    ...otherAgents,
    trouble: lasting.length > 0 ? `Cannot read ${lasting.slice(0, 3).join('; ')}.` : undefined,
  }
}

export function sessionInfo(session: Session, isRunning: boolean) {
  const { facts, requests, problem } = session.conversation
  const { activity } = session.tasks
  return {
    ...facts,
    backgroundWork: session.running?.isInShell ? 'a background command' : backgroundWorkOf(activity),
    endedByInterrupt: endedByInterrupt(activity),
    // Its transcript may yet show that a message was taken.
    outbox: session.isLoading && session.outbox.pending.length === 0 ? [] : session.outbox.shown(activity.inTurn),
    requests,
    problem,
    status: statusOf(session, isRunning),
    isConnected: isRunning,
    isLoading: session.isLoading,
    waitingFor: waitingFor(session),
  } satisfies Partial<AgentInfo>
}
