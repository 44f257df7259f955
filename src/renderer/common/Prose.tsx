import { withoutDirectionControls } from '../../core/invisibles'

/** Anyone's plain sentences, with their line breaks. */
export function Prose({ text, className = '' }: { text: string; className?: string }) {
  return <pre className={`prose ${className}`}>{withoutDirectionControls(text)}</pre>
}
