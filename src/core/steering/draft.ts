// A task as it stands in the form.
import { EDITABLE_STATUSES, type Edit, type EditableFields } from './edits'
import type { Task } from '../tasks/model'
import { withoutEscapeCodes } from '../text'

export type Draft = Record<keyof EditableFields | 'waitsFor', string>

export function draftOf(task: Task | undefined): Draft {
  const { content = '', description = '', status = 'pending', owner = '', blockedBy = [] } = task ?? {}
  return {
    subject: withoutEscapeCodes(content).trimStart(),
    description: withoutEscapeCodes(description),
    status,
    owner,
    waitsFor: blockedBy.join(', '),
  }
}

export const blockersIn = ({ waitsFor }: Pick<Draft, 'waitsFor'>) => [
  ...new Set(waitsFor.split(/[\s,#]+/).filter(Boolean)),
]

/** Undefined if nothing was changed. */
export function editFrom(draft: Draft, task: Task | undefined): Edit | undefined {
  const blockers = blockersIn(draft)
  const status = EDITABLE_STATUSES.find((known) => known === draft.status)
  const { description, owner } = draft
  const subject = draft.subject.trimStart()
  if (!task)
    return { type: 'add', fields: { subject, description, owner, status: status ?? 'pending' }, block: blockers }

  const before = draftOf(task)
  const changed = Object.entries({ subject, description, owner, status }).filter(
    ([name, value]) => value !== undefined && value !== before[name as keyof Draft],
  )
  const block = blockers.filter((id) => !task.blockedBy.includes(id))
  const unblock = task.blockedBy.filter((id) => !blockers.includes(id))
  if (changed.length + block.length + unblock.length === 0) return undefined
  return { type: 'change', id: task.id, fields: Object.fromEntries(changed), block, unblock }
}
