// An agent's folder of checkpoints. It is a bare repository, so git can read it with none of the user's configuration.
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import type { Step } from '../../core/changes/files'
import type { GitSetting } from '../../core/trust/git-config'
import type { Environment } from '../system/environment'
import { rename } from '../system/rename'
import { asFields, asLines } from './listings'
import { gitOn, type Repository } from './repository'
import { gitIn, lineOf, lookingOnly, NO_FILE, withGitSettings, type Git, type RunOptions } from './run-git'

/** However the user has set git up, our index is one plain file, every change counts, and every object is loose. */
const INDEX_SETTINGS: GitSetting[] = [
  ['core.splitIndex', 'false'],
  ['index.sparse', 'false'],
  ['index.skipHash', 'false'],
  ['core.untrackedCache', 'false'],
  ['core.ignoreStat', 'false'],
  ['core.checkStat', 'default'],
  ['core.trustCtime', 'true'],
  ['core.safecrlf', 'false'],
  ['core.bigFileThreshold', '2047m'],
]

/** A list of object folders, as git takes it. Quoted, since a path may hold the delimiter. */
export const borrowing = (...folders: string[]) => ({
  GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.map((folder) => `"${folder.replace(/["\\]/g, '\\$&')}"`).join(delimiter),
})

export class Vault {
  readonly index: string
  readonly objects: string
  /** Objects that merges made. They can be made again, and readers may use them while `objects` is being pruned. */
  readonly merged: string
  readonly lfs: string
  readonly scratch: string
  readonly usersObjects: string
  #making?: Promise<void>

  constructor(
    readonly folder: string,
    readonly repository: Repository,
    readonly env: () => Environment,
  ) {
    this.index = join(folder, 'checkpoint-index')
    this.objects = join(folder, 'objects')
    this.merged = join(folder, 'merged')
    this.lfs = join(folder, 'lfs')
    this.scratch = join(folder, 'scratch')
    this.usersObjects = join(repository.commonFolder, 'objects')
  }

  /** Makes the folder, unless it is there. */
  async open(): Promise<void> {
    if (existsSync(join(this.folder, 'HEAD'))) return
    await (this.#making ??= this.#make().finally(() => (this.#making = undefined)))
  }

  async #make(): Promise<void> {
    const { folder, repository } = this
    for (const part of [this.objects, this.merged, this.scratch, join(folder, 'refs')]) {
      await mkdir(part, { recursive: true, mode: 0o700 })
    }
    const config = `[core]\nrepositoryFormatVersion = 1\nfileMode = false\n[extensions]\nobjectFormat = ${repository.hash}\n`
    await writeFile(join(folder, 'config'), config)
    await writeFile(join(folder, 'HEAD.new'), 'ref: refs/heads/unused\n')
    await rename(join(folder, 'HEAD.new'), join(folder, 'HEAD'))
  }

  /** Git on our own objects alone. */
  readonly alone: Git = async (args, options) => {
    await this.open()
    const unconfigured = { GIT_CONFIG_GLOBAL: NO_FILE, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' }
    const env = lookingOnly({ ...this.env(), ...unconfigured, GIT_CONFIG_COUNT: '0' })
    const settings: GitSetting[] = [...INDEX_SETTINGS, ['core.attributesFile', NO_FILE]]
    return gitIn(this.folder, { ...withGitSettings(env, settings), GIT_DIR: this.folder })(args, options)
  }

  /** Git on our objects, and those that we borrow. */
  readonly git: Git = (args, options) =>
    this.alone(args, { ...options, variables: { ...this.lenders(), ...options?.variables } })

  lenders(): Environment {
    return borrowing(this.objects, this.merged, this.usersObjects)
  }

  /** Git on the user's files, with their filters and line endings. All that it writes goes to our folder. */
  onFiles(index = this.index, signal?: AbortSignal): Git {
    const env = withGitSettings(this.env(), [...INDEX_SETTINGS, ['lfs.storage', this.lfs]])
    const git = gitOn(this.repository, env)
    const ours = { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: this.objects, ...this.lenders() }
    return (args, options) => git(args, { signal, ...options, variables: { ...ours, ...options?.variables } })
  }

  /** Lends an empty folder for as long as the work takes. */
  async withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    await this.open()
    const folder = await mkdtemp(join(this.scratch, 'work-'))
    return work(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }))
  }

  /** Sets each path of an index to its `after`, without looking at any file. */
  async setEntries(git: Git, steps: Step[], options?: RunOptions): Promise<void> {
    if (steps.length === 0) return
    const nothing = '0'.repeat(this.repository.hash === 'sha1' ? 40 : 64)
    const removals = steps.filter(({ after }) => !after).map(({ path }) => `0 ${nothing}\t${path}`)
    const entries = steps.flatMap(({ path, after }) => (after ? `${after.mode} ${after.oid}\t${path}` : []))
    await git(['update-index', '-z', '--index-info'], { ...options, input: asFields([...removals, ...entries]) })
  }

  /** The tree of our index. Nothing is borrowed for it, so the user's `git gc` cannot take a part of it away. */
  async writeTree(signal?: AbortSignal): Promise<string> {
    const { root } = this.repository
    // Git looks at the files as it writes the index, to notice an edit made in the same second as the last.
    const variables = { GIT_INDEX_FILE: this.index, GIT_WORK_TREE: root }
    return lineOf(await this.alone(['-C', root, 'write-tree', '--missing-ok'], { variables, signal }))
  }

  /** Objects that are not to be found are left out. */
  async sizesOf(oids: string[]): Promise<Map<string, number>> {
    if (oids.length === 0) return new Map()
    const format = '--batch-check=%(objectname) %(objectsize)'
    const listing = await this.git(['cat-file', '--buffer', format], { input: asLines([...new Set(oids)]) })
    return new Map([...String(listing).matchAll(/^(\w+) (\d+)$/gm)].map(([, oid, size]) => [oid!, Number(size)]))
  }

  /** Objects that are not to be found are left out. */
  async contentsOf(oids: string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>()
    if (oids.length === 0) return contents
    const output = await this.git(['cat-file', '--buffer', '--batch'], { input: asLines([...new Set(oids)]) })
    for (let at = 0; at < output.length;) {
      const start = output.indexOf('\n', at) + 1
      const [oid, , size] = output.toString('latin1', at, start - 1).split(' ')
      if (size) contents.set(oid!, output.subarray(start, start + Number(size)))
      at = size ? start + Number(size) + 1 : start
    }
    return contents
  }

  /** Puts objects, ours or borrowed, into a store that may lack them. */
  async copyObjects(oids: string[], destination: Git): Promise<void> {
    if (oids.length === 0) return
    const pack = await this.git(['pack-objects', '--quiet', '--stdout', '--window=0'], { input: asLines(oids) })
    await destination(['unpack-objects', '-q'], { input: pack })
  }
}
