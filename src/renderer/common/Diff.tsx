import './diff.css'
import { useMemo } from 'react'
import { unpacked, type DiffLine } from '../../core/log/diffs'
import { memoised } from '../../core/memoised'
import { lineCountOf, plural } from '../../core/text'
import { Deferred, InParts } from './Deferred'
import { Literal } from './Literal'
import { Coloured } from './syntax/Coloured'
import { languageOf, useTokens } from './syntax/useTokens'
import { changedWords, type Change, type Line } from './syntax/words'

const CHUNK_LINES = 50
const MAX_COLOURED_LENGTH = 1_000
const SIGNS = { added: '+', removed: '-', same: ' ', gap: ' ', note: ' ' } as const

const chunksOf = memoised((diff: DiffLine[]) => {
  const chunks: DiffLine[][] = []
  let [count, total] = [CHUNK_LINES, 0]
  for (const line of diff) {
    if (count >= CHUNK_LINES) {
      chunks.push([])
      count = 0
    }
    chunks.at(-1)?.push(line)
    const lines = lineCountOf(line.text)
    count += lines
    total += lines
  }
  const texts = chunks.map((chunk) => chunk.map(({ text }) => text).join('\n'))
  return { chunks, texts, total }
})

/** Ties each run of removed lines to the added ones that follow it. */
function withChanges(diff: DiffLine[]): (DiffLine & Line)[] {
  let change: Change | undefined
  return diff.map((given) => {
    const { kind } = given
    const line: DiffLine & Line = { ...given, sign: SIGNS[kind] }
    if (kind !== 'added' && (kind !== 'removed' || change?.added.length)) change = undefined
    if (kind === 'added' || kind === 'removed') (line.change = change ??= { removed: [], added: [] })[kind].push(line)
    return line
  })
}

function Lines({ diff, path }: { diff: DiffLine[]; path: string }) {
  const lines = useMemo(() => withChanges(unpacked(diff)), [diff])
  const code = useMemo(
    () => ({ language: languageOf(path), lines: lines.map(({ kind, text }) => (kind === 'note' ? '' : text)) }),
    [lines, path],
  )
  const tokens = useTokens(code)
  return lines.map((line, index) => (
    <pre key={index} className={line.kind} data-number={line.number}>
      {line.kind === 'gap' ? '⋯' : line.sign}{' '}
      {line.text.length > MAX_COLOURED_LENGTH ? (
        <InParts text={line.text} draw={(part) => <Literal text={part} by="phrase" />} />
      ) : (
        <Coloured text={line.text} tokens={tokens?.[index]} changed={changedWords(line)} />
      )}
    </pre>
  ))
}

/** What one call changes in the file at `path`. */
export function Diff({ diff, path }: { diff: DiffLine[]; path: string }) {
  const { chunks, texts, total } = chunksOf(diff)
  return (
    <div className="diff" role="group" aria-label={`Diff, ${plural(total, 'line')}`}>
      <Deferred texts={texts} draw={(index) => <Lines diff={chunks[index] ?? []} path={path} />} />
    </div>
  )
}
