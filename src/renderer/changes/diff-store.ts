// The hunks of one scope's files, each read when it comes near the view.
import { createStore } from 'zustand'
import type { ChangedFile } from '../../core/changes/review'
import { messageOf } from '../../core/text'
import { ask, showError } from '../state/host'
import { diffOf, withGapOpened, type Diff, type Gap } from './lines'

/** Dragging the scroll bar passes hundreds of files, which must not queue up before the one where it stops. */
const MAX_READS = 4

export interface ShownFile {
  /** Stays the same when the file changes again, unlike its id. */
  key: string
  file: ChangedFile
  isFolded: boolean
  isSinceMark: boolean
}

/** `version` says what was read. An older one stays on screen until the next has come. */
export type Read = { version: string; diff?: Diff; error?: string }

const versionOf = ({ file, isSinceMark }: ShownFile) => `${file.id} ${isSinceMark}`

export const hasHunks = ({ file: { kind, added, removed }, isSinceMark }: ShownFile) =>
  kind === 'link' || (kind === 'text' && (added + removed > 0 || isSinceMark))

export function createDiffStore(agentId: string, scope: string) {
  const store = createStore<ReadonlyMap<string, Read>>(() => new Map())
  const beingRead = new Set<string>()
  const put = (key: string, read: Read) => store.setState((reads) => new Map(reads).set(key, read), true)

  async function read(shown: ShownFile): Promise<void> {
    const { key, file, isSinceMark } = shown
    beingRead.add(key)
    const outcome = await ask({ type: 'read-hunks', agentId, scope, fileId: file.id, isSinceMark }).then(
      (hunks) => ({ diff: diffOf(key, file, hunks) }),
      (error) => ({ error: messageOf(error) }),
    )
    beingRead.delete(key)
    put(key, { version: versionOf(shown), ...outcome })
  }

  /** Reads the first few that are not up to date. Each answer draws the view again, which asks for the next. */
  function want(files: ShownFile[]): void {
    for (const shown of files) {
      const isKnown = beingRead.has(shown.key) || store.getState().get(shown.key)?.version === versionOf(shown)
      if (!isKnown && !shown.isFolded && hasHunks(shown) && beingRead.size < MAX_READS) void read(shown)
    }
  }

  function openGap(shown: ShownFile, gap: Gap, isWhole: boolean): void {
    const { key, file } = shown
    ask({ type: 'read-file', agentId, scope, fileId: file.id, side: 'after' }).then((text) => {
      const { version, diff } = store.getState().get(key) ?? {}
      if (diff && version === versionOf(shown))
        put(key, { version, diff: withGapOpened(diff, gap, file.path, text, isWhole) })
    }, showError)
  }

  return { store, want, openGap, readAgain: (shown: ShownFile) => void read(shown) }
}

export type DiffStore = ReturnType<typeof createDiffStore>
