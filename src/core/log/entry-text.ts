// A log's entries as plain text, with nothing in it that a terminal would act on.
import { oneLine, withoutEscapeCodes } from '../text'
import type { Entry, ToolEntry } from './entries'

const isUnderWay = ({ state }: ToolEntry) => state === 'running' || state === 'waiting'

/** Keeps each line's indent, which `oneLine` would trim. */
const safeLine = (line: string) => (/^[ \t]*/.exec(line)?.[0] ?? '') + oneLine(line)

function piecesOf(entry: Entry): string[] {
  switch (entry.kind) {
    case 'prompt':
      return [
        ...(entry.ran ?? []).flatMap(({ command, output, failure = '' }) => [`> ! ${command}`, output, failure]),
        entry.text.replace(/^/gm, '> '),
      ]
    case 'mail':
      return [`From ${entry.from}: ${entry.text}`]
    case 'thinking':
      return []
    case 'text':
      return entry.streaming ? [] : [entry.text]
    case 'tool': {
      const end = [entry.state !== 'done' && entry.state, entry.outcome].filter(Boolean).join(': ')
      const call = oneLine(`* ${entry.name} ${entry.target}`)
      return isUnderWay(entry) || !end ? [call] : [call, `  ${oneLine(`${entry.name}: ${end}`)}`]
    }
    case 'notice':
      return [`! ${[entry.text, entry.detail].filter(Boolean).join(' ')}`]
    case 'problem': {
      const { cause, detail, nextStep } = entry.problem
      return [`! ${[cause, detail, nextStep].filter(Boolean).join(' ')}`]
    }
    default:
      return [entry.text]
  }
}

/** As the entry changes, this only grows, so a follower prints what it has not printed yet. */
export function linesOf(entry: Entry): string[] {
  const prefix = `${entry.abandonedWith === undefined ? '' : '(abandoned) '}${entry.parentCallId ? '    ' : ''}`
  const lines = piecesOf(entry).flatMap((piece) => (piece === '' ? [] : withoutEscapeCodes(piece).split('\n')))
  return lines.map((line) => (prefix + safeLine(line)).trimEnd())
}
