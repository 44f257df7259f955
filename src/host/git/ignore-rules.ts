// A change to `.gitignore` makes files come and go in checkpoints, though nothing happened to them.
import { mkdir, writeFile } from 'node:fs/promises'
import { posix } from 'node:path'
import type { Step } from '../../core/changes/files'
import { asFields, fieldsOf, isRegular, onDisk } from './listings'
import { applyTo, type Files } from './planning'
import { undefinedIfNo } from './run-git'
import { statOf } from './seeding'
import { isIgnoreFile } from './survey'
import type { Vault } from './vault'

/** Those of the paths that the ignore files among `files` match. */
function ignoredBy(vault: Vault, files: Files, paths: string[]): Promise<Set<string>> {
  return vault.withScratch(async (scratch) => {
    const rules = [...files].filter(([path, version]) => isIgnoreFile(path) && isRegular(version))
    const contents = await vault.contentsOf(rules.map(([, { oid }]) => oid))
    for (const [path, { oid }] of rules) {
      await mkdir(onDisk(scratch, posix.dirname(path)), { recursive: true })
      await writeFile(onDisk(scratch, path), contents.get(oid) ?? '')
    }
    // With the dot, no name is taken for a pathspec's magic.
    const options = { input: asFields(paths.map((path) => `./${path}`)), variables: { GIT_WORK_TREE: scratch } }
    const args = ['-C', scratch, 'check-ignore', '--no-index', '-z', '--stdin']
    const listing = await vault.onFiles()(args, options).catch(undefinedIfNo)
    return new Set(listing ? fieldsOf(listing).map((path) => path.slice('./'.length)) : [])
  })
}

/** Leaves out the steps that the plan's own change of the rules brings about. Undoing must not delete a `.env`. */
export async function withoutRuleEffects(vault: Vault, now: Files, steps: Step[]): Promise<Step[]> {
  if (!steps.some(({ path }) => isIgnoreFile(path))) return steps
  const paths = steps.map(({ path }) => path)
  const [ignoredNow, ignoredThen] = await Promise.all([
    ignoredBy(vault, now, paths),
    ignoredBy(vault, applyTo(new Map(now), steps), paths),
  ])
  return steps.filter(({ path, before, after }) => {
    if (isIgnoreFile(path) || ignoredNow.has(path) === ignoredThen.has(path)) return true
    return ignoredThen.has(path) ? after : before || !statOf(onDisk(vault.repository.root, path))
  })
}
