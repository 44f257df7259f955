// Finds text in an entry as it is drawn, not as it was written.
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { asText } from '../json'
import { memoised } from '../memoised'
import { withoutEscapeCodes } from '../text'
import type { Entry, ToolDetail } from './entries'
import { fieldsOf, patternFor, type Match } from './find'
import { partsOfReply, type Part } from './parts'
import { isCommand, labelOfTool, restOfInput } from './tool-summary'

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

const drawnText = memoised(({ source: text }: Part) => {
  try {
    return textIn(parser.parse(text))
  } catch {
    // Nested too deep to parse, it is drawn as written too.
    return text
  }
})

type Texts = (string | undefined)[]

/** Returns a function that gives an entry's matches, last first. It gives a long reply's a part at a time, since parsing is slow. */
export function matcherFor(
  wanted: string,
  detailOf: (callId: string) => ToolDetail,
): (entry: Entry) => Iterable<Match[]> {
  const pattern = patternFor(wanted)
  const [longestWord = ''] = wanted.split(/[^\p{L}\p{N}]+/u).sort((a, b) => b.length - a.length)
  const word = patternFor(longestWord)
  const isWorthParsing = (markdown: string) => markdown.replace(/[*_`~]/g, '').search(word) !== -1

  function textsOf(entry: Entry): [shown: Texts, folded: Texts] {
    if (entry.kind === 'problem') return [[entry.problem.cause, entry.problem.detail, entry.problem.nextStep], []]
    if (entry.kind === 'notice') return [[entry.text, entry.detail], []]
    if (entry.kind === 'thinking') return [[], [entry.text]]
    if (entry.kind === 'prompt')
      return [[...(entry.ran ?? []).flatMap(({ command, output }) => [command, output]), entry.text], []]
    if (entry.kind !== 'tool') return [[entry.text], []]
    const detail = detailOf(entry.callId)
    const fields = fieldsOf({ ...detail, input: restOfInput(entry, detail.input) }).flat()
    const command = isCommand(entry.name) ? asText(detail.input.command) : undefined
    const folded = [
      command,
      ...fields,
      ...(detail.diff ?? []).map(({ text }) => text),
      detail.diff && entry.state === 'done' ? undefined : detail.result,
    ]
    return [[labelOfTool(entry.name), entry.target, entry.outcome], folded]
  }

  function matchesIn(texts: [shown: Texts, folded: Texts], place: Pick<Match, 'entryId' | 'part'>): Match[] {
    const [shown = 0, folded = 0] = texts.map((some) => withoutEscapeCodes(some.join('\n')).match(pattern)?.length)
    return Array.from({ length: shown + folded }, (_, nth) => ({ ...place, nth, isFolded: nth >= shown })).reverse()
  }

  return function* (entry) {
    if (entry.kind !== 'text') return void (yield matchesIn(textsOf(entry), { entryId: entry.id }))
    for (const [index, part] of [...partsOfReply(entry).entries()].reverse()) {
      const place = { entryId: entry.id, part: index || undefined }
      yield isWorthParsing(part.source) ? matchesIn([[drawnText(part)], []], place) : []
    }
  }
}
