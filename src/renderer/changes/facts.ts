// What is said of a file in words, where lines cannot show it.
import type { Version } from '../../core/changes/files'
import type { ChangedFile } from '../../core/changes/review'
import { plural } from '../../core/text'
import { shortId } from '../acts/task-changes'

type Described = Omit<ChangedFile, 'id'>

const MANY_LINES = 2_000

const MODE_NAMES: Record<string, string> = {
  '100644': 'a plain file',
  '100755': 'executable',
  '120000': 'a link',
  '160000': 'a submodule',
}

// Making a format is slow, and a layout asks for two sizes of every file.
let tenths: Intl.NumberFormat | undefined

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return plural(bytes, 'byte')
  const [size, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'KB'] : [bytes / 1024 ** 2, 'MB']
  tenths ??= new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 })
  return `${tenths.format(size)} ${unit}`
}

/** Editing calls leave no versions, so nothing is known of whether such a file is new. */
export function statusOf({ before, after, from, isFromCalls }: ChangedFile): string | undefined {
  if (isFromCalls) return undefined
  return from !== undefined ? 'renamed' : !before ? 'new' : !after ? 'deleted' : undefined
}

/** Why a file starts folded, if it does. */
export function whyFolded({ isGenerated, added, removed }: Described): string | undefined {
  if (isGenerated) return 'A generated file.'
  return added + removed > MANY_LINES ? 'A very large change.' : undefined
}

const fromTo = (...sides: (string | undefined)[]) => sides.filter((side) => side !== undefined).join(' → ')
const sizeOf = (bytes: number | undefined) => (bytes === undefined ? undefined : formatBytes(bytes))
const modeOf = ({ mode }: Version) => MODE_NAMES[mode] ?? mode

function contentFact({ kind, before, after, bytesBefore, bytesAfter, added, removed, isFromCalls }: Described) {
  if (before && before.oid === after?.oid) return 'Its content is the same.'
  const sizes = fromTo(sizeOf(bytesBefore ?? before?.unkeptBytes), sizeOf(bytesAfter ?? after?.unkeptBytes))
  const withSizes = (what: string) => (sizes ? `${what}: ${sizes}.` : `${what}.`)
  return {
    text: added + removed === 0 && !isFromCalls && !(before && after) ? 'An empty file.' : undefined,
    image: undefined,
    link: 'A symbolic link.',
    binary: withSizes('A binary file'),
    lfs: withSizes('A file in Git LFS'),
    submodule: `A submodule, at commit ${fromTo(before && shortId(before.oid), after && shortId(after.oid))}.`,
    'too-large': `${withSizes('Too large to have been kept')} It cannot be shown, committed or undone here.`,
  }[kind]
}

export function factsOf(file: Described): string[] {
  const { before, after, isFromCalls } = file
  return [
    isFromCalls && 'Known only from the agent’s editing calls. It cannot be committed or undone here.',
    before && after && before.mode !== after.mode && `Was ${modeOf(before)}, and is now ${modeOf(after)}.`,
    contentFact(file),
  ].filter((fact) => typeof fact === 'string')
}
