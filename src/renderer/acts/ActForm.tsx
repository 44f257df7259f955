import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { messageOf } from '../../core/text'
import { useDeliberatePress } from '../requests/useDeliberatePress'
import { showError } from '../state/host'
import { Failure } from './Failure'
import { closeAct } from './open'
import { Notes } from './PreviewBody'
import type { ActPreview } from './useActPreview'

export interface Outcome {
  summary: ReactNode
  notes: string[]
}

interface Props {
  state: ActPreview
  action: string
  /** The action while it is under way. */
  underWay: string
  /** Rejects with the reason, and the form stays. */
  carryOut: (accepted: NonNullable<ActPreview['accepted']>) => Promise<Outcome>
  children: ReactNode
}

/** Carries out what its preview shows, once, and then shows what came of it. */
export function ActForm({ state, action, underWay, carryOut, children }: Props) {
  const [run, setRun] = useState<'under-way' | { failure: string } | { outcome: Outcome }>()
  const form = useRef<HTMLFormElement>(null)
  const { accepted, refresh } = state
  const { isReady, guards } = useDeliberatePress(accepted?.previewId)
  const outcome = typeof run === 'object' && 'outcome' in run ? run.outcome : undefined

  // The subjects come with the preview, and go with a refusal. A file that is being ticked keeps the focus.
  const hasParts = state.preview !== undefined && state.preview.refusal === undefined
  useEffect(() => {
    if (document.activeElement?.matches('[type=checkbox]')) return
    form.current?.querySelector<HTMLElement>('.field, .primary')?.focus()
  }, [hasParts, outcome])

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
        void confirm()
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
