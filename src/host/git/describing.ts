// What a reader wants to know of changed files before opening them.
import type { FileChange, FileKind, Step, Version } from '../../core/changes/files'
import { countLines, type Count } from './comparing'
import { pointersAmong, type Pointer } from './lfs'
import { asFields, byPath, fieldsOf, hasContent, isRegular, LINK, SUBMODULE } from './listings'
import type { Vault } from './vault'

const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i
const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|[^/]+\.(lock|lockb|lockfile|min\.[cm]?js|min\.css|js\.map|css\.map))$/
/** A new script or style sheet whose lines are this long on average was not written by hand. */
const MINIFIED_LINE_BYTES = 500

const sidesOf = ({ before, after }: Step) => [before, after].filter((version) => version !== undefined)

/** What `.gitattributes` says, where it says anything. It says nothing once the repository has gone. */
async function markedGenerated(vault: Vault, paths: string[]): Promise<Map<string, boolean>> {
  const { root } = vault.repository
  const options = { input: asFields(paths), variables: { GIT_WORK_TREE: root } }
  const args = ['-C', root, 'check-attr', '-z', '--stdin', 'linguist-generated']
  const fields = await vault.alone(args, options).then(fieldsOf, () => [])
  const marks = new Map<string, boolean>()
  for (let at = 0; at < fields.length; at += 3) {
    const value = fields[at + 2]
    if (value !== 'unspecified') marks.set(fields[at]!, value === 'set' || value === 'true')
  }
  return marks
}

function looksGenerated({ path, before, added, bytesAfter = 0 }: FileChange): boolean {
  const isMinified = /\.([cm]?js|css)$/.test(path) && !before && added > 0 && bytesAfter / added > MINIFIED_LINE_BYTES
  return isMinified || GENERATED.test(path)
}

function kindOf(step: Step, count: Count | undefined, pointers: Map<string, Pointer>): FileKind {
  const sides = sidesOf(step)
  if (sides.some(({ mode }) => mode === SUBMODULE)) return 'submodule'
  if (!sides.every(hasContent)) return 'too-large'
  if (sides.some(({ mode }) => mode === LINK)) return 'link'
  if (sides.some(({ oid }) => pointers.has(oid))) return 'lfs'
  if (count?.lines) return 'text'
  return IMAGE.test(step.path) ? 'image' : 'binary'
}

export async function describeSteps(vault: Vault, given: Step[]): Promise<FileChange[]> {
  if (given.length === 0) return []
  const times = new Map<string, number>()
  for (const { path } of given) times.set(path, (times.get(path) ?? 0) + 1)
  const blobs = given.flatMap(sidesOf).filter(hasContent)
  const sizes = await vault.sizesOf(blobs.map(({ oid }) => oid))
  const markIfLost = (version?: Version) =>
    hasContent(version) && !sizes.has(version.oid) ? { ...version, unkeptBytes: 0 } : version
  const steps = given.map(({ path, before, after }) => ({ path, before: markIfLost(before), after: markIfLost(after) }))

  const readable = steps.filter((step) => sidesOf(step).every(hasContent))
  const mayBeRenamed = (step: Step) =>
    times.get(step.path) === 1 && !(step.before && step.after) && sidesOf(step).every(isRegular)
  // Git says whether content is binary only where it differs, so a change of mode is counted as an addition.
  const probes = new Map<Step, Step>(
    readable
      .filter(({ before, after }) => before?.oid === after?.oid)
      .map((step) => [step, { path: step.path, after: step.after }]),
  )
  const inPlace = readable.filter((step) => !mayBeRenamed(step)).map((step) => probes.get(step) ?? step)
  const [moved, stayed, pointers, marks] = await Promise.all([
    countLines(vault, readable.filter(mayBeRenamed), true),
    countLines(vault, inPlace, false),
    pointersAmong(vault, sizes),
    markedGenerated(vault, [...times.keys()]),
  ])

  const bytesOf = (version?: Version) =>
    version && (version.unkeptBytes ?? pointers.get(version.oid)?.bytes ?? sizes.get(version.oid))
  const sources = new Set([...moved.values()].map(({ source }) => source))
  const described = (step: Step): FileChange => {
    const count = moved.get(step) ?? stayed.get(probes.get(step) ?? step)
    const { path, after } = step
    const { before } = count?.source ?? step
    const kind = kindOf({ path, before, after }, count, pointers)
    const lines = (kind === 'text' && !probes.has(step) && count?.lines) || { added: 0, removed: 0 }
    const change = { path, before, after, kind, ...lines, bytesBefore: bytesOf(before), bytesAfter: bytesOf(after) }
    const isGenerated = marks.get(path) ?? looksGenerated(change)
    return { ...change, ...(count?.source && { from: count.source.path }), ...(isGenerated && { isGenerated }) }
  }
  return steps
    .filter((step) => !sources.has(step))
    .map(described)
    .sort(byPath)
}
