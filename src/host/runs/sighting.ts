// What a worker's tab says of its task.
import { troubleOf } from '../../core/agent/status'
import { asText } from '../../core/json'
import type { ToolEntry } from '../../core/log/entries'
import type { Log } from '../../core/log/log'
import type { Sighting } from '../../core/runs/model'
import { TASK_DONE_TOOL } from '../../core/tasks/mcp-todos'
import { clip } from '../../core/text'
import type { Tab } from '../tabs/tab'

const MAX_SUMMARY = 8_000

const isReport = ({ name, state }: ToolEntry) => name === TASK_DONE_TOOL && state === 'done'

/**
 * Only the worker's own call counts, not a sub-agent's, and only one that came after its last message. If it went on
 * working after that, its turn must have ended by itself, or the files may be half changed.
 */
function reportIn(log: Log): Sighting | undefined {
  const hasEndedWell = log.turnEnd?.outcome === 'done'
  const last = log.entries.findLast((entry) => {
    if (entry.parentCallId || entry.abandonedWith !== undefined) return false
    return entry.kind === 'tool' ? isReport(entry) || !hasEndedWell : entry.kind === 'prompt'
  })
  if (last?.kind !== 'tool' || !isReport(last)) return undefined
  const summary = asText(log.detailOf(last.callId).input.summary) ?? ''
  return { kind: 'done', callId: last.callId, summary: clip(summary, MAX_SUMMARY) }
}

function standingOf({ info, log, name }: Tab): Sighting {
  const { status, isLoading, problem, session, kind } = info
  if (isLoading) return { kind: 'loading' }
  if (status === 'needs-you') return { kind: 'asking', why: `Its worker, ${name}, asks: ${troubleOf(info) ?? ''}` }
  if (status === 'working' && !session?.isBetweenTurns) return { kind: 'busy' }
  const report = reportIn(log)
  if (report) return report
  if (problem?.kind === 'usage-limit') return { kind: 'limited', resetsAt: problem.resetsAt }
  if (status === 'failed') return { kind: 'halted', why: `Its worker has failed. ${troubleOf(info) ?? ''}` }
  if (status === 'ended') return { kind: 'halted', why: 'Its worker was stopped.' }
  if (log.turnEnd?.outcome === 'interrupted') return { kind: 'halted', why: 'Its worker was interrupted.' }
  // A reminder would only be pasted there.
  return kind === 'terminal' ? { kind: 'halted', why: 'Its worker waits in its terminal.' } : { kind: 'resting' }
}

export function sightingOf(tab: Tab): Sighting {
  return { ...standingOf(tab), sessionId: tab.source.claude?.session.id, costUsd: tab.source.fold.facts.costUsd }
}
