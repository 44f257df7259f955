// A throwaway repository for a demo's agent, so that its changes can really be reviewed, committed and undone.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { gitIn, NO_FILE } from '../../git/run-git'
import type { Environment } from '../../system/environment'
import type { FileEdit } from './script'

const SETTINGS = '[user]\n\tname = Taskdeck demo\n\temail = demo@example.invalid\n[commit]\n\tgpgSign = false\n'

/** The person may have undone what the edit builds on, and it then changes nothing. */
export function editIn(folder: string, { path, text, inPlaceOf }: FileEdit): void {
  const file = join(folder, path)
  mkdirSync(dirname(file), { recursive: true })
  const before = readFileSync(file, { encoding: 'utf8', flag: 'a+' })
  writeFileSync(file, inPlaceOf === undefined ? text : before.replace(inPlaceOf, () => text))
}

export class DemoProject {
  /** Holds the checkpoints and any run too, so that nothing of a demo is stored. */
  readonly home = realpathSync.native(mkdtempSync(join(tmpdir(), 'taskdeck-demo-')))
  readonly folder = join(this.home, 'project')
  /** Resolves even if git is missing. The changes then come from the editing calls. */
  readonly ready: Promise<unknown>

  constructor(files: Record<string, string>, env: Environment) {
    for (const [path, text] of Object.entries(files)) editIn(this.folder, { path, text })
    this.ready = this.#commit({ ...env, GIT_CONFIG_GLOBAL: NO_FILE }).catch(() => {})
  }

  remove(): Promise<void> {
    return this.ready.then(() => rm(this.home, { recursive: true, force: true }))
  }

  async #commit(env: Environment): Promise<void> {
    const git = gitIn(this.folder, env)
    await git(['-c', 'init.defaultBranch=main', 'init'])
    writeFileSync(join(this.folder, '.git', 'config'), SETTINGS, { flag: 'a' })
    await git(['add', '--all'])
    await git(['commit', '--message=Start'])
  }
}
