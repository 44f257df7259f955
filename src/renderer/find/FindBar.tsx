import './find.css'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { stopFinding } from '../commands/actions'
import { bindingLabel } from '../common/key-labels'
import { onKeys } from '../common/keys'

interface Props {
  label: string
  text: string
  /** Undefined while it is being looked for. `index` is -1 where the place among them is not known. */
  found?: { index: number; count: number; isCapped?: boolean }
  onChange: (text: string) => void
  onStep: (step: 1 | -1) => void
}

function tally({ text, found }: Pick<Props, 'text' | 'found'>): string {
  if (!text || !found) return ''
  return found.count === 0 ? 'No match' : `${found.index + 1 || '?'} of ${found.count}${found.isCapped ? '+' : ''}`
}

export function FindBar({ label, text, found, onChange, onStep }: Props) {
  return (
    <div className="find-bar" role="search">
      <input
        id="find"
        className="field"
        aria-label={label}
        placeholder="Find"
        autoFocus
        value={text}
        onChange={({ target }) => onChange(target.value)}
        // The newest output is at the bottom, so Enter goes up.
        onKeyDown={(event) => onKeys(event, { Enter: () => onStep(event.shiftKey ? 1 : -1), Escape: stopFinding })}
      />
      <span className="muted" role="status">
        {tally({ text, found })}
      </span>
      <button aria-label="Earlier match" title={`Earlier match (${bindingLabel('Enter')})`} onClick={() => onStep(-1)}>
        <ChevronUp size={14} />
      </button>
      <button aria-label="Later match" title={`Later match (${bindingLabel('Shift+Enter')})`} onClick={() => onStep(1)}>
        <ChevronDown size={14} />
      </button>
      <button aria-label="Stop finding" title="Stop finding (Esc)" onClick={stopFinding}>
        <X size={14} />
      </button>
    </div>
  )
}
