// The output of `taskdeck tasks --json`. Its fields are a public contract: add to them, never rename.
import { caveatsOf } from './caveats'
import { latestList } from './list-index'
import { isClosed, isMarkedBlocked, type TaskList } from './model'
import type { Phase } from './phase'
import { progressOf } from './progress'
import { standingsOf, type Standing } from './standing'

/** What reading a log, a session or a folder has found. */
export interface LogContents {
  lists: TaskList[]
  phase?: Phase
  warnings: string[]
}

function reportTask({ task, parent, waitsFor, rollUp }: Standing) {
  const { id, content, status, activeForm, description, priority, owner, blockedBy, metadata } = task
  return {
    id,
    content: parent ? content.trimStart() : content,
    status,
    activeForm,
    description,
    priority,
    owner,
    blockedBy,
    blocked: !isClosed(task) && (waitsFor.length > 0 || isMarkedBlocked(task)),
    parentId: parent?.task.id,
    progress: rollUp,
    metadata,
  }
}

/** The newest list of a name goes by that name, as it does at its source. */
export function publicId(list: TaskList, lists: TaskList[]): string {
  return latestList(lists, list.key) === list ? list.key : list.id
}

/** A list that was taken back leaves an empty one behind, which is no news. */
export const isWorthTelling = ({ current, tasks, unseenIds }: TaskList) =>
  current || tasks.length + unseenIds.length > 0

function reportPhase({ name, chunk, status, completed, total, isTotalUnknown }: Phase) {
  const list = {
    id: 'progress',
    source: 'progress-file',
    scope: 'session',
    agent: 'main',
    current: true,
    linkedAgents: [],
  }
  const progress = isTotalUnknown ? { completed, total: null, totalUnknown: true } : { completed, total }
  return { ...list, progress, phase: { name, chunk, status }, tasks: [] }
}

export function warningsOf({ lists, warnings }: LogContents): string[] {
  return [
    ...warnings,
    ...lists.flatMap((list) => caveatsOf(list).map((caveat) => `list ${publicId(list, lists)}: ${caveat}`)),
  ]
}

export function report(contents: LogContents) {
  const { phase } = contents
  const lists = contents.lists.filter(isWorthTelling)
  return {
    version: 1,
    lists: [
      ...lists.map((list) => ({
        id: publicId(list, lists),
        source: list.source,
        scope: list.scope,
        namespaceId: list.namespaceId,
        teamName: list.teamName,
        agent: list.subagent?.description ?? 'main',
        current: list.current,
        linkedAgents: list.linkedAgents,
        progress: progressOf(list.tasks),
        tasks: standingsOf(list).map(reportTask),
      })),
      ...(phase ? [reportPhase(phase)] : []),
    ],
    warnings: warningsOf(contents),
  }
}
