// Which task a sub-agent works for, by evidence alone.
import type { Delegation, TaskPointer } from './events'
import { includesAll, likeness, wordsIn, wordsOf } from './likeness'
import { currentLists, latestList } from './list-index'
import { isClosed, isInternal, TASKS_SOURCE, titleOf, type ListParent, type Task, type TaskList } from './model'
import { taskOf } from './task-index'

interface Located {
  list: TaskList
  task: Task
}

const MIN_LIKENESS = 0.75
const TASK_NUMBER = /\btask\s*#?(\d+)\b/gi
/** A short description may leave out the word "task". */
const ANY_NUMBER = /(?:\btask\s*#?|(?<!\b(?:pr|request|issue|bug|ticket)\s?|\w)#)(\d+)\b/gi

const only = <Found>(found: Found[]) => (found.length === 1 ? found[0] : undefined)

export function locate(lists: TaskList[], pointer: TaskPointer): Located | undefined {
  const list = latestList(lists, pointer.key)
  if (!list) return undefined
  const { tasks } = list
  const task =
    'id' in pointer
      ? taskOf(tasks, pointer.id)
      : tasks[pointer.position]?.content === pointer.content
        ? tasks[pointer.position]
        : only(tasks.filter(({ content }) => content === pointer.content))
  return task && { list, task }
}

/** Only the Task tools give ids that the agent knows. */
function numberedIn(text: string, pattern: RegExp, open: Located[]): Located | undefined {
  const id = only([...new Set([...text.matchAll(pattern)].map(([, number]) => number))])
  return open.find(({ list, task }) => list.source === TASKS_SOURCE && task.id === id)
}

function titledIn(description: string, open: Located[]): Located | undefined {
  const said = wordsIn(description)
  const scored = open.flatMap((found) => {
    const title = wordsOf(found.task)
    const score = likeness(said, title)
    const isPart = Math.min(said.size, title.size) > 1 && (includesAll(said, title) || includesAll(title, said))
    return score >= MIN_LIKENESS || (isPart && score > 0) ? { found, score } : []
  })
  return only(scored.filter(({ score }) => score === 1))?.found ?? only(scored)?.found
}

function quotedIn(prompt: string, open: Located[]): Located | undefined {
  return only(open.filter(({ task }) => wordsOf(task).size > 1 && prompt.includes(titleOf(task))))
}

/** The task that a sub-agent serves or, with no evidence, only its launcher's list. */
export function parentFor(
  lists: TaskList[],
  { sessionId, byCallId, brief, serves }: Delegation,
): ListParent | undefined {
  const { name, description = '', prompt = '' } = brief ?? {}
  const listsOf = (memberId: string) =>
    currentLists(lists, memberId).filter(({ linkedAgents }) => linkedAgents.includes(sessionId))
  const own = listsOf(byCallId ?? sessionId)
  const open = own.flatMap((list) =>
    list.tasks.flatMap((task) => (isClosed(task) || isInternal(task) ? [] : { list, task })),
  )
  // A prompt also tells of the work around its own, so it is the weakest evidence.
  const served =
    numberedIn(description, ANY_NUMBER, open) ??
    titledIn(description, open) ??
    only(open.filter(({ task: { owner } }) => owner !== undefined && [name, description].includes(owner))) ??
    (serves && locate(lists, serves)) ??
    numberedIn(prompt, TASK_NUMBER, open) ??
    quotedIn(prompt, open)
  const list = served?.list ?? own.at(-1)
  return list && { listId: list.id, ...(served && { taskId: served.task.id }) }
}
