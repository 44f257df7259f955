import './completions.css'
import { useState, type ChangeEvent, type KeyboardEvent, type RefObject, type SyntheticEvent } from 'react'
import { flushSync } from 'react-dom'
import { onKeys } from '../common/keys'
import { completionId, Completions } from './Completions'
import { useCompletions, type Completion, type Offers } from './useCompletions'

interface Field {
  input: RefObject<HTMLTextAreaElement | null>
  text: string
  setText: (text: string) => void
}

/** Completes `@` and `/` in a text area. Give that the `attributes`, call `onKeyDown` before its own keys, and draw `list`. */
export function useCompleting({ input, text, setText }: Field, offers: Offers) {
  /** Where the person last typed, and which completion is highlighted. Undefined while the list is closed. */
  const [offer, setOffer] = useState<{ caret: number; index: number }>()
  const { title, completions } = useCompletions(offers, text, offer?.caret)
  const active = completions[offer?.index ?? 0] ?? completions[0]
  const close = () => setOffer(undefined)

  const complete = ({ upToCaret, leadsOn }: Completion) => {
    const caret = upToCaret.length
    flushSync(() => {
      setText(upToCaret + text.slice(offer?.caret).replace(leadsOn ? '' : /^ /, ''))
      setOffer(leadsOn ? { caret, index: 0 } : undefined)
    })
    input.current?.setSelectionRange(caret, caret)
  }

  const onKeyDown = (event: KeyboardEvent) => {
    if (!active || !offer || event.shiftKey) return
    const move = (step: number) =>
      setOffer({ ...offer, index: (completions.indexOf(active) + step + completions.length) % completions.length })
    onKeys(event, {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Tab: () => complete(active),
      Enter: () => text !== active.upToCaret.trimEnd() && complete(active),
      Escape: close,
    })
  }

  const attributes = {
    'aria-autocomplete': 'list' as const,
    'aria-controls': active && 'completions',
    'aria-activedescendant': active && completionId(completions.indexOf(active)),
    value: text,
    onChange({ target }: ChangeEvent<HTMLTextAreaElement>) {
      setOffer({ caret: target.selectionStart, index: 0 })
      setText(target.value)
    },
    onSelect: ({ currentTarget: { selectionStart } }: SyntheticEvent<HTMLTextAreaElement>) =>
      setOffer((open) => (open?.caret === selectionStart ? open : undefined)),
    onBlur: close,
  }
  const list = active && <Completions title={title} completions={completions} active={active} onPick={complete} />
  return { attributes, onKeyDown, list, close }
}
