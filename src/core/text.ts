/** With commas. Most counts need none, and `toLocaleString` is slow. */
export const grouped = (count: number) => (count < 1_000 ? `${count}` : count.toLocaleString('en-US'))

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : nouns}`
}

// eslint-disable-next-line no-control-regex -- matching control characters is the point
const ESCAPE_CODES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g
const CONTROLS_AND_OVERRIDES = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu
const DIRECTION_MARKS = /[\u061c\u200e\u200f]/g

export const withoutEscapeCodes = (text: string) => text.replace(ESCAPE_CODES, '')

/** A program's output as a terminal would leave it, with no escape code but those of colours and styles. */
export function withColoursOnly(output: string): string {
  const coloured = output.replace(ESCAPE_CODES, (code) => (/^.\[[\d;]*m$/.test(code) ? code : ''))
  if (!coloured.includes('\r')) return coloured
  // A progress bar draws over its own line.
  const lastDrawn = (line: string) => line.split('\r').findLast((drawn) => withoutEscapeCodes(drawn) !== '') ?? ''
  return coloured.split('\n').map(lastDrawn).join('\n')
}

/** Makes anyone's text safe for one line of a terminal, a title or a notification. */
export function oneLine(text: string): string {
  return withoutEscapeCodes(text).replace(DIRECTION_MARKS, '').replace(CONTROLS_AND_OVERRIDES, ' ').trim()
}

/** Claude Code attaches the file that a word beginning with `@` names, so such an `@` is replaced: by default, with its JSON escape. */
export const withoutMentions = (text: string, standIn = '\\u0040') => text.replace(/(?<=^|[\s。、？！])@/g, standIn)

export const holdsText = (text: string, typed: string) => text.toLowerCase().includes(typed.toLowerCase())

export function clip(text: string, length: number): string {
  if (text.length <= length) return text
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

export function lineCountOf(text: string): number {
  let count = 1
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** `3:05`, or `1:03:05` from an hour on. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000))
  const minutes = Math.floor(seconds / 60)
  const twoDigits = (value: number) => String(value % 60).padStart(2, '0')
  if (minutes < 60) return `${minutes}:${twoDigits(seconds)}`
  return `${Math.floor(minutes / 60)}:${twoDigits(minutes)}:${twoDigits(seconds)}`
}

/** A path tells its own system, which matters where a window shows the paths of several machines. */
export const isWindowsPath = (path: string) => /^([a-z]:[\\/]|\\\\)/i.test(path)

/** Windows takes either slash, and either case. */
const spelling = (path: string) => (isWindowsPath(path) ? path.replaceAll('/', '\\').toLowerCase() : path)

export const isSamePath = (one: string, other: string) => spelling(one) === spelling(other)

/** The path below `folder`, or the whole path if it lies elsewhere. */
export function pathWithin(folder: string, path: string): string {
  const separator = isWindowsPath(folder) ? /[\\/]/ : /\//
  const parent = separator.test(folder.slice(-1)) && folder !== '/' ? folder.slice(0, -1) : folder
  const start = path.slice(0, parent.length + 1)
  const isInside = parent !== '' && separator.test(start.slice(-1)) && isSamePath(`${parent}/`, start)
  return isInside ? path.slice(parent.length + 1) : path
}

/** A folder as people write it, with `~` for home. */
export function fromHome(home: string, folder: string): string {
  return isSamePath(home, folder) || pathWithin(home, folder) !== folder ? `~${folder.slice(home.length)}` : folder
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export const isWebLink = (url: string) => /^https?:\/\//i.test(url)

export const shellWord = (word: string) => `'${word.replaceAll("'", "'\\''")}'`

let compact: Intl.NumberFormat | undefined
export const compactNumber = (count: number) =>
  (compact ??= new Intl.NumberFormat('en-US', { notation: 'compact' })).format(count)

/** For showing, and for pasting into a shell. */
export const commandLine = (words: string[]) =>
  words.map((word) => (/^[\w@%+=:,./-]+(<new id>)?$|^<new id>$/.test(word) ? word : shellWord(word))).join(' ')

/** Wraps text as a bracketed paste, so that a terminal's program takes none of it for keys. */
export const asPaste = (text: string) => `\x1b[200~${text.split('\n').map(oneLine).join('\n')}\x1b[201~`

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)
