import type { ReactNode } from 'react'
import { withoutDirectionControls } from '../../core/invisibles'
import { Literal } from './Literal'

interface Props {
  text: string
  /** How to draw what is not code. */
  draw?: (words: string) => ReactNode
}

/** Claude Code's sentences put commands and names between backticks. */
export function WithCode({ text, draw = withoutDirectionControls }: Props) {
  return text.split(/`([^`\n]+)`/).map((piece, index) =>
    index % 2 ? (
      <code key={index}>
        <Literal text={piece} />
      </code>
    ) : (
      <span key={index}>{draw(piece)}</span>
    ),
  )
}

/** What a hook, a server or a program has said, with every character visible. */
export const Quoted = ({ text }: { text: string }) => (
  <WithCode text={text} draw={(words) => <Literal text={words} by="phrase" />} />
)
