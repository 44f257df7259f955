import './task-form.css'
import { useEffect, useId, useRef, useState, type ChangeEvent, type KeyboardEvent } from 'react'
import { blockersIn, draftOf, editFrom, type Draft } from '../../core/steering/draft'
import { checkEdit, EDITABLE_STATUSES, type Edit } from '../../core/steering/edits'
import { titleOf, type Task } from '../../core/tasks/model'
import { messageOf } from '../../core/text'
import { Dialog } from '../common/Dialog'
import { FormError } from '../common/fields'
import { bindingLabel } from '../common/key-labels'
import { onKeys } from '../common/keys'
import { agentsOf, useHostState } from '../state/host-state'

export interface FormRequest {
  /** As it was when the form opened. Absent for a new task. */
  task?: Task
  field: keyof Draft
}

interface Props extends FormRequest {
  /** Undefined for a list that only its agent can change. */
  tasks: Task[] | undefined
  owners: string[]
  /** Rejects with the reason, and the form stays as it is. */
  onSave: (edit: Edit) => Promise<void>
  onClose: () => void
}

const titleOfTab = (name: string) =>
  agentsOf(useHostState.getState()).find(({ info }) => info.name === name)?.info.title

export function TaskForm({ task, field, tasks, owners, onSave, onClose }: Props) {
  const [draft, setDraft] = useState(() => draftOf(task))
  const [error, setError] = useState<string>()
  const [isSaving, setSaving] = useState(false)
  const form = useRef<HTMLFormElement>(null)
  const id = useId()

  useEffect(() => {
    const control = form.current?.elements.namedItem(field)
    if (control instanceof HTMLElement) control.focus()
    const isText = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement
    if (isText) control.setSelectionRange(field === 'owner' ? 0 : control.value.length, control.value.length)
  }, [field])

  const save = async () => {
    const edit = editFrom(draft, task)
    setSaving(true)
    try {
      if (edit && tasks) checkEdit(edit, tasks)
      if (edit) await onSave(edit)
      onClose()
    } catch (refusal) {
      setError(messageOf(refusal))
      setSaving(false)
    }
  }

  const control = (name: keyof Draft) => ({
    id: `${id}-${name}`,
    name,
    className: 'field',
    value: draft[name],
    onChange: ({ target }: ChangeEvent<{ value: string }>) => setDraft({ ...draft, [name]: target.value }),
    onKeyDown: (event: KeyboardEvent) =>
      event.shiftKey || onKeys(event, { Enter: () => form.current?.requestSubmit() }),
  })
  const label = (name: keyof Draft, text: string) => <label htmlFor={`${id}-${name}`}>{text}</label>
  const blockers = blockersIn(draft).map((blocker) => {
    const known = tasks?.find((other) => other.id === blocker)
    return `${blocker} ${known ? titleOf(known) : '(not in the list)'}`
  })

  return (
    <Dialog title={task ? `Edit task${tasks ? ` ${task.id}` : ''}` : 'New task'} onClose={onClose}>
      <form
        ref={form}
        onSubmit={(event) => {
          event.preventDefault()
          if (!isSaving) void save()
        }}
      >
        <div className="task-form">
          {label('subject', 'Title')}
          <textarea {...control('subject')} rows={1} required={!task} />
          {tasks && label('description', 'Description')}
          {tasks && (
            <textarea {...control('description')} rows={2} placeholder={`${bindingLabel('Shift+Enter')} adds a line`} />
          )}
          {label('status', 'Status')}
          <select {...control('status')}>
            {[...new Set([...EDITABLE_STATUSES, task?.status ?? 'pending'])].map((status) => (
              <option key={status} value={status}>
                {status.replace('_', ' ')}
              </option>
            ))}
          </select>
          {tasks && (
            <>
              {label('owner', 'Owner')}
              <input
                {...control('owner')}
                list={`${id}-owners`}
                placeholder={owners.slice(0, 5).join(', ') || 'Nobody'}
              />
              <datalist id={`${id}-owners`}>
                {owners.map((owner) => (
                  <option key={owner} value={owner} label={titleOfTab(owner)} />
                ))}
              </datalist>
              {label('waitsFor', 'Waits for')}
              <input
                {...control('waitsFor')}
                placeholder="Task numbers, such as 3, 4"
                aria-describedby={`${id}-blockers`}
              />
              <p id={`${id}-blockers`} className="muted">
                {blockers.join('\n')}
              </p>
            </>
          )}
        </div>
        {!tasks && (
          <p className="task-form-note muted">
            Only the agent can write this list, so the change goes to it as a message.
          </p>
        )}
        <div className="dialog-actions">
          <FormError text={error} />
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary">{tasks ? (task ? 'Save' : 'Add task') : 'Send as a message'}</button>
        </div>
      </form>
    </Dialog>
  )
}
