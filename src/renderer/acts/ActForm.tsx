import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { messageOf } from '../../core/text'
import { useDeliberatePress } from '../requests/useDeliberatePress'
import { showError } from '../state/host'
import { useUi, type Question } from '../state/ui'
import { Failure } from './Failure'
import { closeAct } from './open'
import { Notes } from './PreviewBody'

export interface Outcome {
  summary: ReactNode
  notes: string[]
}

interface Props<Accepted> {
  /** Goes into the request that does it. Absent while there is nothing to confirm. */
  accepted?: Accepted
  /** Previews again, as after a refusal. */
  refresh: () => void
  /** The form's fields have come, and so can take the focus. */
  hasFields: boolean
  action: string
  /** The action while it is under way. */
  underWay: string
  /** Rejects with the reason, and the form stays. */
  carryOut: (accepted: Accepted) => Promise<Outcome>
  /** Asked before it is carried out. */
  question?: Omit<Question, 'confirm'>
  /** More buttons, before Cancel. */
  otherActions?: ReactNode
  children: ReactNode
}

/** Carries out what its preview shows, once, and then shows what came of it. */
export function ActForm<Accepted extends { previewId: string }>(props: Props<Accepted>) {
  const { accepted, refresh, hasFields, action, underWay, carryOut, question, otherActions, children } = props
  const [run, setRun] = useState<'under-way' | { failure: string } | { outcome: Outcome }>()
  const form = useRef<HTMLFormElement>(null)
  const { isReady, guards } = useDeliberatePress(accepted?.previewId)
  const outcome = typeof run === 'object' && 'outcome' in run ? run.outcome : undefined

  // The subjects come with the preview, and go with a refusal. A file that is being ticked keeps the focus.
  useEffect(() => {
    if (document.activeElement?.matches('[type=checkbox]')) return
    form.current?.querySelector<HTMLElement>('[type=radio]:checked, .field, .primary')?.focus()
  }, [hasFields, outcome])

  async function confirm(): Promise<void> {
    if (!accepted || run === 'under-way') return
    setRun('under-way')
    try {
      const outcome = await carryOut(accepted)
      setRun({ outcome })
      // The person may close the dialog while a slow hook runs, and must still hear how it ended.
      if (!form.current && outcome.notes.length > 0) showError(outcome.notes.join(' '))
    } catch (refusal) {
      setRun({ failure: messageOf(refusal) })
      if (!form.current) showError(refusal)
      // The preview may be stale, and a hook may have changed files.
      refresh()
    }
  }

  // The key that opened the dialog may still be held. It must neither type into a subject nor press a button.
  const hasOwnKey = useRef(false)
  const guardKey = (event: KeyboardEvent<HTMLElement>) => {
    hasOwnKey.current ||= !event.repeat
    if (event.repeat && (!hasOwnKey.current || event.key === 'Enter')) event.preventDefault()
    else if (event.key === 'Enter' && event.target instanceof HTMLInputElement) guards.onKeyDownCapture?.(event)
  }

  return (
    <form
      ref={form}
      onKeyDownCapture={guardKey}
      onSubmit={(event) => {
        event.preventDefault()
        if (!question) void confirm()
        else if (accepted && run !== 'under-way')
          useUi.setState({ question: { ...question, confirm: () => void confirm() } })
      }}
    >
      {outcome ? (
        <>
          <div className="act-body" id="act-outcome">
            {outcome.summary}
            <Notes notes={outcome.notes} />
          </div>
          <div className="dialog-actions">
            <button
              type="button"
              className="button primary"
              aria-describedby="act-outcome"
              onClick={({ detail }) => detail < 2 && closeAct()}
            >
              Done
            </button>
          </div>
        </>
      ) : (
        <>
          {children}
          <div className="dialog-actions">
            {typeof run === 'object' && 'failure' in run && <Failure text={run.failure} />}
            {run !== 'under-way' && otherActions}
            <button type="button" className="button" onClick={({ detail }) => detail < 2 && closeAct()}>
              {run === 'under-way' ? 'Close' : 'Cancel'}
            </button>
            <button className="button primary" aria-disabled={!accepted || !isReady || run === 'under-way'} {...guards}>
              {run === 'under-way' ? underWay : action}
            </button>
          </div>
        </>
      )}
    </form>
  )
}
