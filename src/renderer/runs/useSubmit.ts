import { useRef, useState, type HTMLAttributes } from 'react'
import { messageOf } from '../../core/text'
import { onKeys } from '../common/keys'
import { showError } from '../state/host'

/** Sends a form once, however often it is submitted meanwhile. If `send` rejects, the form stays and shows why. */
export function useSubmit(send: (() => Promise<void>) | undefined) {
  const [state, setState] = useState<'sending' | { refusal: string }>()
  const isSending = useRef(false)

  async function submit(form: HTMLFormElement): Promise<void> {
    if (!send || isSending.current) return
    isSending.current = true
    setState('sending')
    try {
      await send()
    } catch (refusal) {
      isSending.current = false
      setState({ refusal: messageOf(refusal) })
      // The person may have closed the dialog meanwhile, and must still hear of it.
      if (!form.isConnected) showError(refusal)
    }
  }

  const handlers: HTMLAttributes<HTMLFormElement> = {
    onSubmit: (event) => {
      event.preventDefault()
      void submit(event.currentTarget)
    },
    // Enter submits from a select or a list, as from every other field.
    onKeyDown: (event) =>
      (event.target as Element).matches('select, [role=listbox]') &&
      onKeys(event, { Enter: () => event.repeat || event.currentTarget.requestSubmit() }),
    // The second half of the double click that opened the dialog can land on one of its buttons.
    onClickCapture: (event) => {
      if (event.detail < 2 || !(event.target as Element).closest('button')) return
      event.preventDefault()
      event.stopPropagation()
    },
  }
  return { handlers, isSending: state === 'sending', refusal: typeof state === 'object' ? state.refusal : undefined }
}
