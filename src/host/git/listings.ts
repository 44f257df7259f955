// Paths and entries, as git lists them and takes them with `-z`.
import { isUtf8 } from 'node:buffer'
import { sep } from 'node:path'
import type { Step, Version } from '../../core/changes/files'

export const LINK = '120000'
export const SUBMODULE = '160000'
export const PLAIN = '100644'
export const EXECUTABLE = '100755'

export const isRegular = ({ mode }: Version) => mode.startsWith('100')
/** Whether there is a blob to read. */
export const hasContent = (version: Version | undefined): version is Version =>
  version !== undefined && version.mode !== SUBMODULE && version.unkeptBytes === undefined

/** In a name that is not UTF-8, each high byte is held as a lone surrogate, so that the name can be written back. */
const SURROGATES = 0xdc00

function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : SURROGATES + byte)))
}

function encode(text: string): Buffer {
  const parts = text.split(/([\udc80-\udcff])/u)
  return Buffer.concat(
    parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - SURROGATES) : Buffer.from(part))),
  )
}

export const onDisk = (root: string, path: string) => encode(root + sep + path)

export function fieldsOf(listing: Buffer): string[] {
  if (isUtf8(listing)) return listing.toString().split('\0').slice(0, -1)
  const fields = listing.toString('latin1').split('\0').slice(0, -1)
  return fields.map((field) => decode(Buffer.from(field, 'latin1')))
}

export const asFields = (fields: string[]) => encode(fields.map((field) => `${field}\0`).join(''))
export const asLines = (lines: string[]) => lines.map((line) => `${line}\n`).join('')

/** Of `ls-tree` and `ls-files --stage`: some words, a tab and a path. */
export function rowsOf(listing: Buffer): { words: string[]; path: string }[] {
  return fieldsOf(listing).map((row) => {
    const tab = row.indexOf('\t')
    return { words: row.slice(0, tab).split(' '), path: row.slice(tab + 1) }
  })
}

/** Of a `--raw` diff without renames. */
export function stepsOf(listing: Buffer): Step[] {
  const fields = fieldsOf(listing)
  const version = (mode = '', oid = '') => (Number(mode) === 0 ? undefined : { mode, oid })
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [modeBefore, modeAfter, before, after] = fields[2 * at]!.slice(1).split(' ')
    return { path: fields[2 * at + 1]!, before: version(modeBefore, before), after: version(modeAfter, after) }
  })
}

export const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : Number(a.path > b.path))

/** The folders that a path lies in, outermost first. */
export function foldersOf(path: string): string[] {
  const names = path.split('/')
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join('/'))
}
