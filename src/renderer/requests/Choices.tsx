import { Check } from 'lucide-react'
import { useRef, type KeyboardEvent, type ReactNode } from 'react'
import { onKeys, stepThrough } from '../common/keys'
import { useReply } from '../state/ui'

export interface Choice {
  label: string
  description?: ReactNode
  /** Set where several can be chosen. */
  isChecked?: boolean
  /** No digit picks it, and the focus does not start on it. */
  needsAiming?: boolean
  choose: () => void
}

interface Props {
  requestId: string
  isReady: boolean
  choices: Choice[]
  /** A last line for the person's own words. */
  ownWords?: { label: string; submit: (text: string) => void }
}

/** A numbered menu: a digit picks, the arrows move, Enter confirms. It hears keys only while it has the focus. */
export function Choices({ requestId, isReady, choices, ownWords }: Props) {
  const [reply, changeReply] = useReply(requestId)
  const menu = useRef<HTMLDivElement>(null)
  const field = useRef<HTMLInputElement>(null)

  const onKeyDown = (event: KeyboardEvent) => {
    const items = [...(menu.current?.querySelectorAll<HTMLElement>('button, input') ?? [])]
    const move = (step: number) => stepThrough(items, items.indexOf(event.target as HTMLElement), step)?.focus()
    onKeys(event, { ArrowDown: () => move(1), ArrowUp: () => move(-1) })
    if (event.target === field.current) return onKeys(event, { Enter: () => ownWords?.submit(reply.ownWords) })
    const picks = [
      ...choices.map(({ choose, needsAiming }) => (needsAiming ? undefined : choose)),
      () => field.current?.focus(),
    ]
    onKeys(event, Object.fromEntries(picks.map((pick, index) => [index + 1, pick])))
  }

  return (
    <div ref={menu} className="choices" onKeyDown={onKeyDown}>
      {choices.map(({ label, description, isChecked, needsAiming, choose }, index) => (
        <button
          key={index}
          aria-pressed={isChecked}
          aria-disabled={!isReady}
          data-entry={!needsAiming || undefined}
          onClick={choose}
        >
          <kbd aria-hidden data-unused={needsAiming || undefined}>
            {index + 1}
          </kbd>
          <span>
            {label} {description && <span className="muted">{description}</span>}
          </span>
          {isChecked && <Check size={14} aria-hidden />}
        </button>
      ))}
      {ownWords && (
        <label>
          <kbd aria-hidden>{choices.length + 1}</kbd>
          <input
            ref={field}
            value={reply.ownWords}
            onChange={({ target }) => changeReply({ ownWords: target.value })}
            aria-label={ownWords.label}
            placeholder={`${ownWords.label}, then Enter`}
          />
        </label>
      )}
    </div>
  )
}
