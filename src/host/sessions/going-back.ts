// Takes a session's lists back to where its conversation has gone.
import { setTimeout as delay } from 'node:timers/promises'
import { Cut } from '../../core/conversation/cut'
import { withTasksBack, withTodosBack } from '../../core/tasks/left-behind'
import type { TaskList } from '../../core/tasks/model'
import { findTranscript } from '../claude/projects'
import { Transcript } from '../claude/transcript'
import { TRANSCRIPT_LAG_MS, type Session } from './session'

export async function readCut(session: Session, turnId: string): Promise<Cut> {
  // The last turn may not be in the file yet.
  const sinceLast = Date.now() - (session.tasks.lastAt ?? 0)
  if (sinceLast < TRANSCRIPT_LAG_MS) await delay(TRANSCRIPT_LAG_MS - Math.max(0, sinceLast))
  const path = await findTranscript(session.owner.claudeFolder, session.id)
  if (!path) throw new Error('Claude Code has no record of this conversation.')
  const cut = new Cut(session.id, turnId)
  for await (const records of new Transcript(path).read()) for (const record of records) cut.read(record)
  return cut
}

/**
 * For a session whose transcript has the cut, and which no process holds. It is then read afresh, as after a restart,
 * even if this rejects because the list's folder cannot be written. `onBack` gets the lists before and after, first.
 */
export async function takeListsBack(
  session: Session,
  cut: Cut,
  names: string[],
  onBack: (before: TaskList[], after: TaskList[]) => Promise<void>,
): Promise<void> {
  await session.linked.refresh()
  const { link, folder } = session.linked
  // Taken first, since the session loses each dropped task as soon as its file goes.
  const memory = session.tasks.memory(Date.now(), false)
  const { todos, reversals } = cut
  const before = [...memory.lists, ...(todos?.left ?? [])]
  if (todos) memory.lists = withTodosBack(memory.lists, todos)
  try {
    if (!link || !folder || reversals.length === 0) return
    memory.lists = withTasksBack(memory.lists, link.key, reversals, await folder.takeBack(reversals, names))
  } finally {
    const saved = onBack(before, memory.lists)
    if (!session.isClosed) session.startOver(memory)
    await Promise.all([saved, session.loaded])
  }
}
