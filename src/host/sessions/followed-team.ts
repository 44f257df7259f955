import { join } from 'node:path'
import type { OwnProcess } from '../../core/formats/claude/origins'
import { sameJson } from '../../core/json'
import { membersIn, mergeMembers, type Member, type KnownTeam } from '../../core/team/team'
import { teamFolderPath } from '../claude/teammate-transcripts'
import { exists, objectIn } from '../system/files'
import { coalesce } from '../system/coalesce'
import { FolderWatch } from '../system/folder-watch'

/** Keeps what we know of a session's team equal to its `config.json`, and keeps it when that is deleted. */
export class FollowedTeam {
  /** Whether the session is in that team now. */
  isCurrent = false
  /** What the team's file holds. Undefined while there is none. */
  #present?: Member[]
  #recorded: Member[] = []
  #watch?: FolderWatch
  #isClosed = false

  constructor(
    private readonly claudeFolder: string,
    public knownTeam: KnownTeam | undefined,
    private readonly changed: () => void,
  ) {}

  get hasOwnProcesses(): boolean {
    return this.#present?.some(({ ownProcessSince }) => ownProcessSince !== undefined) ?? false
  }

  /** After `/clear`, the lead's records no longer name them. */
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

  /** `hasFolder` is false for a log, which is read on its own. */
  follow(name: string | undefined, hasFolder: boolean): void {
    if (this.#isClosed || (name ? this.isCurrent && name === this.knownTeam?.name : !this.isCurrent)) return
    this.#watch?.close()
    this.#present = this.#watch = undefined
    this.isCurrent = Boolean(name)
    if (!name) return
    if (name !== this.knownTeam?.name) this.knownTeam = { name, members: [] }
    this.#merge()
    if (!hasFolder) return
    this.#watch = new FolderWatch(
      teamFolderPath(this.claudeFolder, name),
      () => void this.#read(),
      (file) => file === 'config.json',
    )
    void this.#read()
  }

  /** Takes in the teammates that the lead's records name. */
  learn(teammates: Map<string, Member>): void {
    if (sameJson([...teammates.values()], this.#recorded)) return
    this.#recorded = [...teammates.values()]
    this.#merge()
  }

  close(): void {
    this.#isClosed = true
    this.#watch?.close()
  }

  readonly #read = coalesce(async () => {
    const watch = this.#watch
    const path = join(teamFolderPath(this.claudeFolder, this.knownTeam?.name ?? ''), 'config.json')
    const present = membersIn(await objectIn(path)) ?? ((await exists(path)) ? this.#present : undefined)
    if (this.#isClosed || watch !== this.#watch || sameJson(present, this.#present)) return
    this.#present = present
    this.#merge()
    this.changed()
  })

  #merge(): void {
    if (!this.knownTeam || !this.isCurrent) return
    this.knownTeam = { ...this.knownTeam, members: mergeMembers(this.knownTeam.members, this.#present, this.#recorded) }
  }
}
