// The part of an agent's work that a scope names.
import { outline } from '../tasks/hierarchy'
import { isInternal, TASKS_SOURCE, titleOf, type Task, type TaskList } from '../tasks/model'
import { taskOf } from '../tasks/task-index'
import { clip, oneLine } from '../text'
import type { Attribution, OwnedStep, OwnedWork } from './attribution'
import type { Ledger } from './ledger'
import type { FoundPart } from './run-work'
import { EVERYTHING, idsOfTask, isTaskScope, LAST_TURN, OUTSIDE, taskScope, undoIdIn, undoneScope } from './scopes'

const MAX_TITLE = 200

export interface Selection {
  steps: OwnedStep[]
  works: OwnedWork[]
  /** The last undo that took a part of it. */
  undoId?: string
}

/** The tasks of the main agent's lists, by their scopes. A long list changes often, so only those asked for are found. */
export class Tasks {
  readonly #lists: TaskList[]
  readonly #found = new Map<string, { list: TaskList; task: Task } | undefined>()

  constructor(lists: TaskList[]) {
    this.#lists = lists.filter(({ subagent }) => !subagent)
  }

  /** In the order of the lists. */
  get scopes(): string[] {
    return this.#lists.flatMap(({ id, tasks }) => outline(tasks).map(({ task }) => taskScope(id, task.id)))
  }

  get(scope: string): { list: TaskList; task: Task } | undefined {
    if (!this.#found.has(scope)) {
      const [listId, taskId = ''] = idsOfTask(scope)
      const list = this.#lists.find(({ id }) => id === listId)
      const task = list && taskOf(list.tasks, taskId)
      this.#found.set(scope, task && !isInternal(task) ? { list, task } : undefined)
    }
    return this.#found.get(scope)
  }

  has(scope: string): boolean {
    return this.get(scope) !== undefined
  }
}

export const subjectOf = (task: Task) => clip(oneLine(titleOf(task)), MAX_TITLE)

const TITLES: Record<string, string> = {
  [OUTSIDE]: 'the changes outside any task',
  [LAST_TURN]: 'the last turn',
  [EVERYTHING]: 'all that the agent changed',
}

/** For the middle of a sentence. Only the Task tools give ids that the agent knows. */
export function nameOf(scope: string, tasks: Tasks): string {
  const { list, task } = tasks.get(scope) ?? {}
  if (!task) return TITLES[scope] ?? (isTaskScope(scope) ? 'a task that is gone' : 'the changes since a message')
  return `task ${list?.source === TASKS_SOURCE ? `#${task.id} ` : ''}"${subjectOf(task)}"`
}

/** What was done for a task that has since left its list is shown outside any task, so that nothing goes unseen. */
const scopesOf = (owners: string[], tasks: Tasks) => {
  const known = owners.filter((scope) => tasks.has(scope))
  return known.length > 0 ? known : [OUTSIDE]
}

function take(selection: Selection, owned: OwnedStep): void {
  if (owned.step.undoId) selection.undoId = owned.step.undoId
  else selection.steps.push(owned)
}

/** All from this position of the notes on. */
export function selectFrom({ steps, works }: Attribution, position: number): Selection {
  const selection = { steps: [], works: works.filter((owned) => owned.position >= position) }
  for (const owned of steps) if (owned.position >= position) take(selection, owned)
  return selection
}

/** Every scope that has work, and every task that the agent was seen to complete. */
export function selectAll(attribution: Attribution, { notes }: Ledger, tasks: Tasks): Map<string, Selection> {
  const selections = new Map<string, Selection>()
  const of = (scope: string) => {
    const selection = selections.get(scope) ?? { steps: [], works: [] }
    selections.set(scope, selection)
    return selection
  }
  for (const note of notes)
    for (const scope of 'completed' in note ? note.completed : []) if (tasks.has(scope)) of(scope)
  for (const owned of attribution.works) for (const scope of scopesOf(owned.owners, tasks)) of(scope).works.push(owned)
  for (const owned of attribution.steps) {
    for (const scope of scopesOf(owned.owners, tasks)) take(of(scope), owned)
    if (owned.step.undoId) of(undoneScope(owned.step.undoId)).steps.push(owned)
  }
  const lastTurn = notes.findLastIndex(({ kind }) => kind === 'turn')
  for (const [scope, position] of [[EVERYTHING, -1] as const, [LAST_TURN, lastTurn] as const]) {
    const selection = selectFrom(attribution, position)
    if (selection.steps.length + selection.works.length > 0 || selection.undoId) selections.set(scope, selection)
  }
  return selections
}

/** Puts the steps of the runs among the lead's own. `timeOf` tells when one of those was made. */
export function withParts(own: OwnedStep[], parts: FoundPart[], timeOf: (owned: OwnedStep) => number): OwnedStep[] {
  const ofRuns = parts.flatMap(({ run: { at }, part: { steps = [] } }) =>
    steps.map((step) => ({ at, owned: { step, owners: [], position: -1, isLate: false } })),
  )
  return [...own.map((owned) => ({ at: timeOf(owned), owned })), ...ofRuns]
    .toSorted((a, b) => a.at - b.at)
    .map(({ owned }) => owned)
}

/** Why a step may not be this scope's alone. */
export function doubtAbout({ doubt, owners }: OwnedStep, scope: string, tasks: Tasks): string | undefined {
  if (undoIdIn(scope)) return undefined
  const others = isTaskScope(scope) ? owners.filter((other) => other !== scope) : []
  const names = others.map((other) => nameOf(other, tasks)).join(' and ')
  return doubt ?? (names ? `Shared with ${names}: they were worked on together.` : undefined)
}
