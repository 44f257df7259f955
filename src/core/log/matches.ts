// Finds text in an entry as it is drawn, not as it was written.
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { memoised } from '../memoised'
import type { Entry, ToolDetail } from './entries'
import { fieldsOf, patternFor, type Match } from './find'

/** Parsing longer Markdown would hold up every agent, so it is searched as written. */
const MAX_PARSED = 20_000
const INLINE = new Set(['text', 'emphasis', 'strong', 'delete', 'inlineCode', 'link', 'linkReference', 'html'])

interface Node {
  type: string
  value?: string
  children?: Node[]
}

const parser = unified().use(remarkParse).use(remarkGfm)

function textIn({ type, value, children = [] }: Node): string {
  return (value ?? children.map(textIn).join('')) + (INLINE.has(type) ? '' : '\n')
}

const drawnText = memoised(({ text }: { text: string }) => {
  try {
    return text.length > MAX_PARSED ? text : textIn(parser.parse(text))
  } catch {
    // Nested too deep to parse, it is drawn as written too.
    return text
  }
})

type Texts = (string | undefined)[]

/** Returns a function that finds an entry's matches, in the order in which they are drawn. */
export function matcherFor(wanted: string, detailOf: (callId: string) => ToolDetail): (entry: Entry) => Match[] {
  const pattern = patternFor(wanted)
  const [longestWord = ''] = wanted.split(/[^\p{L}\p{N}]+/u).sort((a, b) => b.length - a.length)
  const word = patternFor(longestWord)
  const isWorthParsing = (markdown: string) => markdown.replace(/[*_`~]/g, '').search(word) !== -1

  function textsOf(entry: Entry): [shown: Texts, folded: Texts] {
    if (entry.kind === 'problem') return [[entry.problem.cause, entry.problem.detail, entry.problem.nextStep], []]
    if (entry.kind === 'notice') return [[entry.text, entry.detail], []]
    if (entry.kind === 'thinking') return [[], [entry.text]]
    if (entry.kind === 'text') return [isWorthParsing(entry.text) ? [drawnText(entry)] : [], []]
    if (entry.kind !== 'tool') return [[entry.text], []]
    const detail = detailOf(entry.callId)
    const folded = [...fieldsOf(detail).flat(), ...(detail.diff ?? []).map(({ text }) => text), detail.result]
    return [[entry.name, entry.target, entry.outcome], folded]
  }

  return (entry) => {
    const [shown = 0, folded = 0] = textsOf(entry).map((texts) => texts.join('\n').match(pattern)?.length)
    return Array.from({ length: shown + folded }, (_, nth) => ({ entryId: entry.id, nth, isFolded: nth >= shown }))
  }
}
