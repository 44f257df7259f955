import type { Holding } from '../lists/task-writer'
import type { RunTask } from '../../core/runs/model'
import { leavesUnder, outline, type TaskNode } from '../../core/tasks/hierarchy'
import { isClosed, type Task } from '../../core/tasks/model'
import { isolated } from '../../core/invisibles'
import { oneLine } from '../../core/text'
import { ListFolder, WIPE_SETTLE_MS, type ListUser } from '../lists/list-folder'
import type { Changed } from '../system/folder-watch'
import { Follower } from '../system/follower'

/** The list that is run. The run follows it by itself, since its lead may stop, or move to another. */
export class RunList implements ListUser {
  readonly #folder: ListFolder
  readonly #follower: Follower

  constructor(path: string, changed: () => void) {
    this.#folder = ListFolder.join(path, this)
    this.#follower = new Follower(async (names) => {
      await this.#folder.read(names)
      changed()
      if (this.#folder.isUnsettled) this.#follower.readAgainIn(WIPE_SETTLE_MS)
    })
  }

  /** Undefined while the folder is absent or unreadable. */
  get tasks(): Task[] | undefined {
    const { contents } = this.#folder
    return typeof contents === 'string' ? undefined : contents.tasks
  }

  read(names?: Changed): Promise<void> {
    return this.#follower.read(names)
  }

  heard(names: Changed): void {
    void this.read(names)
  }

  deletedByHand(): void {}

  /** Throws, with a reason for the user, if somebody else has taken the task since it was `seen`. */
  async claim(id: string, owner: string, seen: RunTask['seen']): Promise<void> {
    const isThere = await this.#write(id, (now) => {
      const isFree = [undefined, seen?.owner].includes(now.owner) && ['pending', seen?.status].includes(now.status)
      if (now.owner === owner || (isFree && !isClosed({ ...now, content: '' }))) return { owner, status: 'in_progress' }
      const taker = now.owner ? isolated(oneLine(now.owner)) : 'Another agent'
      throw new Error(`${taker} has taken it, so no worker was started. Retry takes it all the same.`)
    })
    if (!isThere) throw new Error('It is no longer on the list.')
  }

  /** Completes the task, and each parent that has nothing else open. */
  async complete(id: string): Promise<void> {
    await this.#write(id, () => ({ status: 'completed' }))
    const isDone = (node: TaskNode) => leavesUnder(node).every(isClosed)
    const { parent } = outline(this.tasks ?? []).find(({ task }) => task.id === id) ?? {}
    if (parent && isDone(parent) && !isClosed(parent.task)) await this.complete(parent.task.id)
  }

  /** Makes the task pending and nobody's, if `owner` still has it with that status. */
  async giveBack(id: string, owner: string | undefined, status: Holding['status']): Promise<void> {
    if (owner === undefined || !this.tasks) return
    await this.#write(id, (now) =>
      now.owner === owner && now.status === status ? { owner: undefined, status: 'pending' } : {},
    )
  }

  close(): void {
    this.#follower.close()
    this.#folder.leave(this)
  }

  async #write(id: string, choose: (now: Holding) => Partial<Holding>): Promise<boolean> {
    const isThere = await this.#folder.setHolding(id, choose)
    await this.read(new Set([`${id}.json`]))
    return isThere
  }
}
