// The output of `taskdeck tasks --json`. Its fields are a public contract: add to them, never rename.
import { caveatsOf } from './caveats'
import { isClosed, type TaskList } from './model'
import { progressOf } from './progress'
import { standingsOf, type Standing } from './standing'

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
    blocked: !isClosed(task) && (waitsFor.length > 0 || status === 'blocked'),
    parentId: parent?.task.id,
    progress: rollUp,
    metadata,
  }
}

/** The newest list of a name goes by that name, as it does at its source. */
export function publicId(list: TaskList, lists: TaskList[]): string {
  return lists.findLast(({ key }) => key === list.key) === list ? list.key : list.id
}

export function report(lists: TaskList[], warnings: string[]) {
  return {
    version: 1,
    lists: lists.map((list) => ({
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
    warnings: [
      ...warnings,
      ...lists.flatMap((list) => caveatsOf(list).map((caveat) => `list ${publicId(list, lists)}: ${caveat}`)),
    ],
  }
}
