import { join } from 'node:path'
import type { OwnProcess } from '../../core/formats/claude/origins'
import { sameJson } from '../../core/json'
import { membersIn, mergeMembers, type Member, type KnownTeam } from '../../core/team/team'
import { teamFolderPath } from '../claude/teammate-transcripts'
import { exists, objectIn } from '../system/files'
import { Follower } from '../system/follower'

/** Keeps what we know of a session's team equal to its `config.json`, and keeps it when that is deleted. */
export class FollowedTeam {
  /** Whether the session is in `knownTeam` now. */
  isCurrent = false
  /** What the team's file holds. Undefined while there is none. */
  #present?: Member[]
  #recorded: Member[] = []
  /** The team's folder, while the session is in the team. A log, which is read on its own, has none. */
  #folder?: string
  readonly #follower: Follower

  constructor(
    private readonly claudeFolder: string,
    public knownTeam: KnownTeam | undefined,
    isWatched: boolean,
    private readonly changed: () => void,
  ) {
    this.#follower = new Follower(() => this.#update(), { isWatched })
  }

  get hasOwnProcesses(): boolean {
    return this.#present?.some(({ ownProcessSince }) => ownProcessSince !== undefined) ?? false
  }

  /** The teammates that have a process of their own. After `/clear`, the lead's records no longer name them. */
  get ownProcesses(): OwnProcess[] {
    const { name: team = '', members = [] } = this.knownTeam ?? {}
    return members.flatMap(({ name, ownProcessSince: since }) => (since === undefined ? [] : { team, name, since }))
  }

  /**
   * Whether teammates are in a turn, for those of whom the file tells. It can go on calling one active after its turn,
   * so a teammate's own records outrank it, unless that one has left.
   */
  turns(hasRecords: (name: string) => boolean): [name: string, inTurn: boolean][] {
    const members = this.isCurrent ? (this.knownTeam?.members ?? []) : []
    return members.flatMap(({ name, isActive, hasLeft }) =>
      hasLeft || (isActive !== undefined && !hasRecords(name)) ? [[name, isActive ?? false]] : [],
    )
  }

  follow(name: string | undefined, hasFolder: boolean): void {
    if (this.#follower.isClosed || (name ? this.isCurrent && name === this.knownTeam?.name : !this.isCurrent)) return
    this.#present = undefined
    this.isCurrent = Boolean(name)
    if (name && name !== this.knownTeam?.name) this.knownTeam = { name, members: [] }
    this.#merge()
    this.#folder = name && hasFolder ? teamFolderPath(this.claudeFolder, name) : undefined
    this.#follower.watch(this.#folder ? [this.#folder] : [], (file) => file === 'config.json')
    void this.read()
  }

  read(): Promise<void> {
    return this.#follower.read()
  }

  /** Takes in the teammates that the lead's records name. */
  learn(teammates: Map<string, Member>): void {
    if (sameJson([...teammates.values()], this.#recorded)) return
    this.#recorded = [...teammates.values()]
    this.#merge()
  }

  close(): void {
    this.#follower.close()
  }

  async #update(): Promise<void> {
    const folder = this.#folder
    if (!folder) return
    const path = join(folder, 'config.json')
    const present = membersIn(await objectIn(path)) ?? ((await exists(path)) ? this.#present : undefined)
    if (this.#follower.isClosed || folder !== this.#folder || sameJson(present, this.#present)) return
    this.#present = present
    this.#merge()
    this.changed()
  }

  #merge(): void {
    if (!this.knownTeam || !this.isCurrent) return
    this.knownTeam = { ...this.knownTeam, members: mergeMembers(this.knownTeam.members, this.#present, this.#recorded) }
  }
}
