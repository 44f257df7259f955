// How alike two titles are, by their words.
import { memoised } from '../memoised'

export type Words = ReadonlySet<string>

/** A title is told by its start, and one of a megabyte must cost no more than another. */
const MAX_COMPARED = 500
/** Scripts that have no spaces are compared by character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu
/** A place in the list, or a count of children, which change while the task stays. */
const NUMBERING = /^\s*(?:\d+[.)]|[Ss]tep \d+[.):])\s|\(\d+\/\d+\)\s*$/g
const FILLERS = new Set('a an and all as at by for from in into it its of on the to up with'.split(' '))
const SYNONYMS = Object.entries({
  make: /^(add|build|creat|implement|mak|writ)$/,
  fix: /^(correct|mend|repair|resolv)$/,
  doc: /^document(ation)?$/,
})
/** "Write tests for the parser" has every word of "Write the parser", and is other work. */
const KINDS_OF_WORK = ['test', 'doc', 'review']

function stemOf(word: string): string {
  const stem = word.replace(/(?<=.{3})(ing|ed|es|e|(?<!s)s)$/, '')
  return SYNONYMS.find(([, spellings]) => spellings.test(stem))?.[0] ?? stem
}

export const withoutNumbering = (title: string) => title.replace(NUMBERING, '').trim()

export function wordsIn(text: string): Words {
  const words = withoutNumbering(text.slice(0, MAX_COMPARED)).normalize().toLowerCase().match(WORD) ?? []
  const telling = words.filter((word) => !FILLERS.has(word))
  return new Set((telling.length > 0 ? telling : words).map(stemOf))
}

export const wordsOf = memoised(({ content }: { content: string }) => wordsIn(content))

const missingFrom = (words: Words, others: Words) => [...others].filter((word) => !words.has(word))
const hasNumber = (words: string[]) => words.some((word) => /\d/.test(word))

/** The share of their words that both have, from 0 to 1. Another number, or another kind of work, makes it 0. */
export function likeness(a: Words, b: Words): number {
  const [onlyInA, onlyInB] = [missingFrom(b, a), missingFrom(a, b)]
  if (hasNumber(onlyInA) && hasNumber(onlyInB)) return 0
  if (KINDS_OF_WORK.some((kind) => a.has(kind) !== b.has(kind))) return 0
  return (2 * (a.size - onlyInA.length)) / (a.size + b.size) || 0
}

/** Whether `longer` says all that `shorter` does. */
export const includesAll = (longer: Words, shorter: Words) => missingFrom(longer, shorter).length === 0

/** Whether a title, such as "Write tests", names a kind of work but not what it is done on. */
export const isChore = (words: Words) => words.size <= 2 && KINDS_OF_WORK.some((kind) => words.has(kind))
