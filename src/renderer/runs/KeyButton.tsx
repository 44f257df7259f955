import { focusOverlay } from '../tasks/focus'
import type { BarAction } from './overlay-actions'

/** A button of the overlay that shows its key. */
export function KeyButton({ action: { key, label, effect, isPrimary, run } }: { action: BarAction }) {
  return (
    <button
      className={`button run-button ${isPrimary ? 'primary' : ''}`}
      title={effect}
      aria-keyshortcuts={key}
      onClick={({ detail }) => {
        // The button may be gone once it has acted, and a double click would press the one that takes its place.
        focusOverlay()
        if (detail < 2) run()
      }}
    >
      {label} <kbd aria-hidden>{key.toUpperCase()}</kbd>
    </button>
  )
}
