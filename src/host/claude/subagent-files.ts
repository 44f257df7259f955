import { readdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Changed } from '../system/folder-watch'

const isAgentFile = (name: string) => /^agent-.+\.jsonl$/.test(name)

/** The transcripts in a session's `subagents/` folder, at any depth. A workflow's lie in `workflows/<run>/`. */
export class SubagentFiles {
  /** The folders in which one may appear. */
  folders: string[]
  #byName = new Map<string, string>()

  constructor(private readonly root: string) {
    this.folders = [root]
  }

  /** The paths of those that may have changed. */
  async among(changed: Changed): Promise<string[]> {
    // A name with no extension may be a new folder.
    const isNews = (name: string) => !name.includes('.') || (isAgentFile(name) && !this.#byName.has(name))
    if (changed && ![...changed].some(isNews)) return [...changed].flatMap((name) => this.#byName.get(name) ?? [])
    const entries = await readdir(this.root, { recursive: true, withFileTypes: true }).catch(() => [])
    const pathOf = ({ parentPath, name }: (typeof entries)[number]) => join(parentPath, name)
    const folders = entries.filter((entry) => entry.isDirectory() && entry.name !== 'model-calls')
    this.folders = [this.root, ...folders.map(pathOf)]
    this.#byName = new Map(entries.filter(({ name }) => isAgentFile(name)).map((entry) => [entry.name, pathOf(entry)]))
    return [...this.#byName.values()]
  }

  /** The id of the workflow's run that a transcript belongs to, if it does. */
  runOf(path: string): string | undefined {
    return dirname(dirname(path)) === join(this.root, 'workflows') ? basename(dirname(path)) : undefined
  }
}
