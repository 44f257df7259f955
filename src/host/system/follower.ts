import { coalesce } from './coalesce'
import { Changes, FolderWatch, type Changed } from './folder-watch'

export interface FollowerOptions {
  /** If false, nothing is watched or timed, and only `read` reads. A command that prints once needs no more. */
  isWatched?: boolean
  backstopMs?: number
}

/** Keeps something equal to files on disk: calls `take` whenever they may have changed, one call at a time. */
export class Follower {
  isClosed = false
  #watches = new Map<string, FolderWatch>()
  #timer?: NodeJS.Timeout
  readonly #changes = new Changes()
  readonly #run = coalesce(async () => {
    clearTimeout(this.#timer)
    if (!this.isClosed) await this.take(this.#changes.take())
  })

  constructor(
    private readonly take: (changed: Changed) => Promise<void>,
    private readonly options: FollowerOptions = {},
  ) {}

  get #isWatching(): boolean {
    return !this.isClosed && this.options.isWatched !== false
  }

  /** Resolves once `take` has seen the files as they are now. With no names, any of them may have changed. */
  read(changed?: Changed): Promise<void> {
    this.#changes.add(changed)
    return this.#run()
  }

  /** Schedules a read for what no watch reports, such as a file staying as it is. Any read in the meantime cancels it. */
  readAgainIn(delayMs: number): void {
    if (this.#isWatching) this.#timer = setTimeout(() => void this.read(new Set()), delayMs).unref()
  }

  /** Watches these folders, and no others. They need not exist yet. */
  watch(folders: string[], matters?: (name: string, folder: string) => boolean): void {
    const old = this.#watches
    const watchOf = (folder: string) =>
      old.get(folder) ??
      new FolderWatch(
        folder,
        (changed) => void this.read(changed),
        matters && ((name) => matters(name, folder)),
        this.options.backstopMs,
      )
    this.#watches = new Map(this.#isWatching ? folders.map((folder) => [folder, watchOf(folder)]) : [])
    for (const [folder, watch] of old) if (!this.#watches.has(folder)) watch.close()
  }

  close(): void {
    this.isClosed = true
    this.watch([])
  }
}
