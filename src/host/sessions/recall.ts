import { AgentFold, type FoldOptions } from '../../core/agent/fold'
import { Conversation } from '../../core/conversation/conversation'
import { SessionTasks } from '../../core/formats/claude/session-tasks'
import { findTranscript } from '../claude/projects'
import { Transcript } from '../claude/transcript'

/** Fills the conversation's log with an earlier session of the same agent or member. Its lists and facts stay as they are. */
export async function recall(
  { fold: { log }, outbox }: Conversation,
  claudeFolder: string,
  sessionId: string,
  options: Pick<FoldOptions, 'folder' | 'memberId'>,
): Promise<void> {
  const fold: AgentFold = new AgentFold({
    ...options,
    log,
    isRunning: (callId) => tasks.activity.subagents.has(callId),
  })
  const tasks = new SessionTasks(fold)
  const earlier = new Conversation(fold, tasks, outbox)
  const path = await findTranscript(claudeFolder, sessionId)
  try {
    for await (const records of path ? new Transcript(path).read() : []) {
      // A teammate with a transcript of its own has all its work in that one.
      for (const record of records) if (!record.agentName) earlier.replay(record)
    }
  } catch {
    // If an earlier transcript cannot be read, the log goes without it.
  }
  // A member's work goes on in the next session.
  if (options.memberId) return
  earlier.halt(tasks.lastAt)
  fold.take({ kind: 'entry', entry: { kind: 'prompt', text: '/clear' } })
  fold.take({ kind: 'cleared' })
}
