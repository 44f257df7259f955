// Diffs between any versions of files. Git compares trees, so the two sides are made into trees that are thrown away.
import { join } from 'node:path'
import type { Hunk, Step } from '../../core/changes/files'
import { asFields, fieldsOf, hasContent, LINK, PLAIN } from './listings'
import { lineOf, type Git } from './run-git'
import type { Vault } from './vault'

const SIDES = ['before', 'after'] as const

function withScratchObjects<Result>(vault: Vault, work: (git: Git, scratch: string) => Promise<Result>) {
  return vault.withScratch((scratch) => {
    const git: Git = (args, options) =>
      vault.git(args, { ...options, variables: { GIT_OBJECT_DIRECTORY: scratch, ...options?.variables } })
    return work(git, scratch)
  })
}

/** Compares contents alone. Each step is named by its place in the list, so a path may come several times. */
function compareContents(vault: Vault, steps: Step[], options: string[]): Promise<Buffer> {
  return withScratchObjects(vault, async (git) => {
    const trees = SIDES.map((side) =>
      steps.flatMap(({ [side]: version }, at) => (hasContent(version) ? `${PLAIN} blob ${version.oid}\t${at}` : [])),
    )
    // An empty entry ends a tree.
    const input = asFields(trees.flatMap((entries) => [...entries, '']))
    const oids = lineOf(await git(['mktree', '-z', '--missing', '--batch'], { input })).split('\n')
    return git(['diff-tree', ...options, ...oids])
  })
}

export interface Count {
  /** Absent if the content is binary. */
  lines?: { added: number; removed: number }
  /** The deletion that this addition is a rename of. */
  source?: Step
}

/** Has nothing for a step whose content stays the same, nor for the source of a rename. */
export async function countLines(vault: Vault, steps: Step[], renames: boolean): Promise<Map<Step, Count>> {
  const counts = new Map<Step, Count>()
  if (steps.length === 0) return counts
  const fields = fieldsOf(await compareContents(vault, steps, ['-z', '--numstat', renames ? '-M' : '--no-renames']))
  for (let at = 0; at < fields.length; at++) {
    const [added, removed, name] = fields[at]!.split('\t')
    // A rename has no name here: its two follow as fields of their own.
    const source = name ? undefined : steps[Number(fields[++at])]
    const lines = added === '-' ? undefined : { added: Number(added), removed: Number(removed) }
    counts.set(steps[Number(name || fields[++at])]!, { lines, source })
  }
  return counts
}

export async function hunksOf(vault: Vault, step: Step): Promise<Hunk[]> {
  const hunks: Hunk[] = []
  for (const line of lineOf(await compareContents(vault, [step], ['--patch', '--unified=3'])).split('\n')) {
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? []
    if (oldStart) hunks.push({ oldStart: Number(oldStart), newStart: Number(newStart), lines: [] })
    else hunks.at(-1)?.lines.push(line)
  }
  return hunks
}

/** No path may come twice. */
export function patchOf(vault: Vault, steps: Step[]): Promise<Buffer> {
  return withScratchObjects(vault, async (git, scratch) => {
    const trees: string[] = []
    for (const side of SIDES) {
      const variables = { GIT_INDEX_FILE: join(scratch, side) }
      const entries = steps.map((step) => ({ path: step.path, after: step[side] }))
      await vault.setEntries(git, entries, { variables })
      trees.push(lineOf(await git(['write-tree', '--missing-ok'], { variables })))
    }
    // `git apply` does not see that a renamed link has made way for a folder.
    const renames = steps.some((step) => SIDES.some((side) => step[side]?.mode === LINK)) ? '--no-renames' : '-M'
    return git([
      'diff-tree',
      '-r',
      '--patch',
      '--binary',
      '--full-index',
      '--ignore-submodules=none',
      renames,
      ...trees,
    ])
  })
}
