import { useCallback, useId, useLayoutEffect, useRef } from 'react'
import { onKeys } from '../common/keys'
import { useCompleting } from '../prompt/useCompleting'
import { ask } from '../state/host'

interface Props {
  folder: string
  /** Undefined while it cannot be asked. */
  machine?: string
  text: string
  takesFocus: boolean
  onChange: (text: string) => void
}

export function FirstPrompt({ folder, machine, text, takesFocus, onChange }: Props) {
  const id = useId()
  const input = useRef<HTMLTextAreaElement>(null)
  // A dialog gives the focus to its first field, unless another has this attribute, which React does not set.
  useLayoutEffect(() => void input.current?.toggleAttribute('autofocus', takesFocus), [takesFocus])
  const findPaths = useCallback(
    async (typed: string) => (machine === undefined ? [] : ask({ type: 'complete-path-in', machine, folder, typed })),
    [machine, folder],
  )
  const completing = useCompleting({ input, text, setText: onChange }, { findPaths })
  return (
    <>
      <label htmlFor={id} className="first-prompt-label">
        Prompt
      </label>
      <div className="first-prompt">
        <textarea
          ref={input}
          id={id}
          className="field"
          placeholder="What should it do? You can also say that later."
          autoFocus={takesFocus}
          {...completing.attributes}
          onKeyDown={(event) => {
            completing.onKeyDown(event)
            onKeys(event, { Enter: () => !event.shiftKey && void event.currentTarget.form?.requestSubmit() })
          }}
        />
        {completing.list}
      </div>
    </>
  )
}
