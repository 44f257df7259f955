// JSON as people and models write it by hand: what it means, and where it departs from the standard.
import { evaluate, parse, tokenize, type Token } from '@humanwhocodes/momoa'
import { asObject, parseJson } from '../json'
import { clip } from '../text'

export interface Fault {
  line: number
  cause: string
}

/** `faults` are those that can be read past, the first of each kind. For an array, `lines` has each element's line. */
export type LooseJson =
  | { state: 'read'; faults: Fault[]; value: unknown; lines: number[] }
  | { state: 'broken' | 'cut short'; faults: Fault[]; stop: Fault }

/** A parse keeps every token, at many times the text's size. */
export const MAX_LOOSE_LENGTH = 2 * 1024 * 1024
const OPTIONS = { mode: 'json5', tokens: true } as const
const MAX_QUOTED = 30
const ENDS_VALUE = /^(String|Number|Boolean|Null|RBrace|RBracket)$/
const STARTS_KEY = /^("[^"\n]*"|'[^'\n]*'|[\w$]+)\s*:/

export const notValid = ({ cause }: Fault) => `not valid JSON (${cause})`
export const faultText = (fault: Fault) => `line ${fault.line}: ${notValid(fault)}`
export const readAnyway = (fault: Fault) => `${faultText(fault)}, read anyway`

const isComment = ({ type }: Token) => type.endsWith('Comment')
const isCloser = (token: Token | undefined) => token?.type === 'RBrace' || token?.type === 'RBracket'

function causeOf(token: Token, text: string, next: Token | undefined): string | undefined {
  if (isComment(token)) return 'a comment'
  if (token.type === 'Comma') return isCloser(next) ? 'a trailing comma' : undefined
  if (token.type === 'Identifier') return 'a key without quotes'
  if (text.startsWith("'")) return 'single quotes'
  if (token.type === 'String' && parseJson(text) === undefined) return 'a stray backslash or tab in a string'
  // Python's `NaN` and `Infinity` are read without remark, as they are in a log.
  const isOddNumber = token.type === 'Number' && !/NaN|Infinity/.test(text) && parseJson(text) === undefined
  return isOddNumber ? `the number ${clip(text, MAX_QUOTED)}` : undefined
}

function faultsIn(text: string, tokens: Token[]): Fault[] {
  const faults = new Map<string, Fault>()
  let next: Token | undefined
  // Backwards, so that a comma knows what follows it, and the first of a kind is the one that stays.
  for (const token of tokens.toReversed()) {
    const { start, end } = token.loc
    const cause = causeOf(token, text.slice(start.offset, end.offset), next)
    if (cause) faults.set(token.type === 'Number' ? 'number' : cause, { line: start.line, cause })
    if (!isComment(token)) next = token
  }
  return [...faults.values()].sort((a, b) => a.line - b.line)
}

/** The tokens before an offset, less a string that it is inside. */
function tokensBefore(text: string, offset: number): Token[] {
  for (const end of [offset, text.lastIndexOf('\n', offset - 1) + 1]) {
    try {
      return tokenize(text.slice(0, end), OPTIONS)
    } catch {
      // A string does not span lines, so the lines before it can still be read.
    }
  }
  return []
}

/** What should have come between these tokens and the rest, if that is plain to see. */
function missingAfter(tokens: Token[], container: Token, rest: string): string | undefined {
  const [before = '', last = ''] = tokens.slice(-2).map(({ type }) => type)
  if (!ENDS_VALUE.test(last)) return undefined
  if (container.type === 'LBracket') return STARTS_KEY.test(rest) ? '`]`' : /^["'{[\d]/.test(rest) ? 'comma' : undefined
  if (before === 'LBrace' || (before === 'Comma' && last === 'String')) return 'colon'
  return STARTS_KEY.test(rest) ? 'comma' : undefined
}

function breakAt(text: string, line: number, offset: number): LooseJson | undefined {
  const all = tokensBefore(text, offset)
  const [faults, tokens] = [faultsIn(text, all), all.filter((token) => !isComment(token))]
  if (offset >= text.length)
    return { state: 'cut short', faults, stop: { line: text.split('\n').length, cause: 'it ends too soon' } }
  const open: Token[] = []
  for (const token of tokens) {
    if (isCloser(token)) open.pop()
    else if (token.type === 'LBrace' || token.type === 'LBracket') open.push(token)
  }
  const [container, last, rest] = [open.at(-1), tokens.at(-1), text.slice(offset)]
  if (last && !container) return undefined
  const [found = ''] = /^[\w$]+|^./su.exec(rest) ?? []
  const missing = container && missingAfter(tokens, container, rest)
  const stop =
    found === '\n'
      ? { line, cause: 'a string with no closing quote' }
      : missing && last
        ? { line: last.loc.end.line, cause: `a missing ${missing}` }
        : { line, cause: `an unexpected \`${clip(found, MAX_QUOTED)}\`` }
  return { state: 'broken', faults, stop }
}

/** Undefined for a text that is too long or too deep to parse, or goes on after its value. Its lines must end in LF. */
export function looseJsonIn(whole: string): LooseJson | undefined {
  if (whole.length > MAX_LOOSE_LENGTH) return undefined
  const text = whole.trimEnd()
  const parsed = attempt(text)
  if (parsed.state === 'read') return parsed
  // Where a text ends too soon the parser blames an earlier token, unless it has a character at the end to stumble on.
  const { line, offset } = asObject(attempt(`${text}\n\0`).error)
  return typeof line === 'number' && typeof offset === 'number' ? breakAt(text, line, offset) : undefined
}

function attempt(text: string) {
  try {
    const { body, tokens = [] } = parse(text, OPTIONS)
    const lines = body.type === 'Array' ? body.elements.map(({ loc }) => loc.start.line) : []
    // Through standard JSON, so that the value holds nothing that a record cannot, such as `NaN`.
    return {
      state: 'read' as const,
      value: parseJson(JSON.stringify(evaluate(body))),
      faults: faultsIn(text, tokens),
      lines,
    }
  } catch (error) {
    return { state: 'failed' as const, error }
  }
}

/** The first place where a text is not standard JSON. */
export function firstFaultIn(text: string): Fault | undefined {
  const json = looseJsonIn(text)
  return json?.faults[0] ?? (json?.state === 'broken' ? json.stop : undefined)
}
