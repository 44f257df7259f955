import './output.css'
import Anser from 'anser'
import type { CSSProperties } from 'react'
import { InParts } from './Deferred'
import { Literal } from './Literal'

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white']

/** A numbered or exact colour, as `r, g, b`. */
function rgbOf(colour: string, exact: string | null): string | undefined {
  const number = /palette-(\d+)/.exec(colour)?.[1]
  return number ? Anser.ansiToJson(`\x1b[38;5;${number}mx`).at(-1)?.fg : (exact ?? undefined)
}

/** The eight colours are the theme's. Any other keeps its hue, at a lightness that can be read. */
function cssColour(colour: string | null, exact: string | null): string | undefined {
  if (!colour) return undefined
  const name = NAMES.find((some) => colour.endsWith(some))
  return name ? `var(--ansi-${name})` : `oklch(from rgb(${rgbOf(colour, exact)}) var(--ansi-lightness) min(c, 0.15) h)`
}

function coloured(text: string) {
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map((piece, index) => {
    const { content, fg, bg, fg_truecolor, bg_truecolor, decorations } = piece
    // A filled label is drawn as a tint, on which its words can be read in either theme.
    const fill = cssColour(bg, bg_truecolor)
    const style: CSSProperties = fill
      ? { background: `color-mix(in srgb, ${fill} 22%, transparent)`, color: 'var(--text)' }
      : { color: cssColour(fg, fg_truecolor) }
    return (
      <span key={index} style={style} data-ansi={decorations.join(' ') || undefined}>
        <Literal text={content} by="phrase" />
      </span>
    )
  })
}

/** What a program printed, in its colours. */
export const Output = ({ text }: { text: string }) => <InParts text={text} draw={coloured} />

/** The same in a box that scrolls. With `opensAtEnd` it starts there, and stays there as more comes. */
export function OutputBox({ text, opensAtEnd }: { text: string; opensAtEnd?: boolean }) {
  return (
    <div className="tool-result" data-at-end={opensAtEnd || undefined} tabIndex={0}>
      <pre>
        <Output text={text} />
      </pre>
    </div>
  )
}
