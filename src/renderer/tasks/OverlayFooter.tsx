import { useRef, type ReactNode } from 'react'
import { bindingLabel } from '../common/key-labels'
import { focusOverlay } from './focus'

/** Something that a key does in the overlay. One with a hint is also a button in its footer. */
export interface OverlayAction {
  /** As `KeyboardEvent.key` has it, in lower case for a letter. It may start with `Shift+`. */
  key: string
  hint?: string
  /** The action is newly on offer, so its button stands out. */
  isOffer?: boolean
  run: () => unknown
}

export function OverlayFooter({ actions, children }: { actions: OverlayAction[]; children?: ReactNode }) {
  const lastClicked = useRef<string>(undefined)
  return (
    <footer>
      <span className="overlay-hints">
        {actions.map(
          ({ key, hint, isOffer, run }) =>
            hint && (
              <button
                key={key}
                className={isOffer ? 'link' : undefined}
                tabIndex={-1}
                aria-keyshortcuts={key === ' ' ? 'Space' : key}
                onClick={({ detail }) => {
                  focusOverlay()
                  // The first half of a double click may have put another button under the pointer.
                  if (detail > 1 && lastClicked.current !== key) return
                  lastClicked.current = key
                  run()
                }}
              >
                <kbd aria-hidden>{bindingLabel(key)}</kbd> {hint}
              </button>
            ),
        )}
      </span>
      {children}
    </footer>
  )
}
