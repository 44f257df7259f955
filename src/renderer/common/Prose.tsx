import { withoutDirectionControls } from '../../core/invisibles'
import { InParts } from './Deferred'

/** Anyone's plain sentences, with their line breaks. */
export function Prose({ text, className = '' }: { text: string; className?: string }) {
  return (
    <pre className={`prose ${className}`}>
      <InParts text={text} draw={withoutDirectionControls} />
    </pre>
  )
}
