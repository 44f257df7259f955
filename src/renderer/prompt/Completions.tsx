import { reveal } from '../common/keys'
import { Literal } from '../common/Literal'
import type { Completion } from './useCompletions'

export const completionId = (index: number) => `completion-${index}`

interface Props {
  title: string
  completions: Completion[]
  active: Completion
  onPick: (completion: Completion) => void
}

export function Completions({ title, completions, active, onPick }: Props) {
  return (
    <div
      id="completions"
      className="completions"
      role="listbox"
      aria-label={title}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {completions.map((completion, index) => (
        <div
          key={index}
          ref={completion === active ? reveal : undefined}
          id={completionId(index)}
          role="option"
          aria-selected={completion === active}
          onClick={() => onPick(completion)}
        >
          <code className="truncate">
            <Literal text={completion.label} />
          </code>{' '}
          <span className="muted truncate">{completion.description}</span>{' '}
          <code className="muted truncate">{completion.hint}</code>
        </div>
      ))}
    </div>
  )
}
