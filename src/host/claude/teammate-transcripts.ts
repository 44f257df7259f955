// A teammate under tmux has a session of its own. Only the records in its transcript tie it to its team.
import { stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { ownTeamName, teamList } from '../../core/formats/claude/list-names'
import type { OwnProcess } from '../../core/formats/claude/origins'
import type { TranscriptHead } from '../../core/formats/claude/head-reader'
import { asText } from '../../core/json'
import { mapInBatches, objectIn } from '../system/files'
import { allProjectFolders, allTranscripts, sessionIdOf, transcriptsIn } from './projects'
import { readHead } from './transcript-ends'

/** Some file systems keep times only to the second, or to two. */
const CLOCK_SLACK_MS = 2_000
/** A teammate writes its first record within this time, if it starts at all. */
const START_LIMIT_MS = 60_000

const changedAtOf = async (path: string) => (await stat(path).catch(() => ({ mtimeMs: 0 }))).mtimeMs

export const teamFolderPath = (claudeFolder: string, team: string) => join(claudeFolder, 'teams', teamList(team).key)

export class TeammateTranscripts {
  /** The other projects' folders that hold a teammate's transcript. */
  folders: string[] = []
  /** Whether a teammate that has just been started has yet to be found. */
  isAwaiting = false
  /** Null for a transcript that is no teammate's. */
  readonly #known = new Map<string, TranscriptHead['teammate'] | null>()

  constructor(private readonly project: string) {}

  async find(wanted: OwnProcess[]): Promise<string[]> {
    if (wanted.length === 0) return []
    const pathsOf = ({ team, name }: OwnProcess) =>
      [...this.#known].flatMap(([path, teammate]) => (team === teammate?.team && name === teammate.name ? path : []))
    const missing = () => wanted.filter((teammate) => pathsOf(teammate).length === 0)
    await this.#search([this.project, ...this.folders], wanted)
    if (missing().length > 0) await this.#search(await this.#otherProjects(), missing())
    const paths = [...new Set(wanted.flatMap(pathsOf))]
    this.folders = [...new Set(paths.map((path) => dirname(path)))].filter((folder) => folder !== this.project)
    this.isAwaiting = missing().some(({ since }) => Date.now() - since < START_LIMIT_MS)
    return paths
  }

  /** A teammate may work in any folder. A log that lies outside Claude's folder has no other projects. */
  async #otherProjects(): Promise<string[]> {
    const projects = dirname(this.project)
    return basename(projects) === 'projects' ? allProjectFolders(dirname(projects)) : []
  }

  async #search(projects: string[], wanted: OwnProcess[]): Promise<void> {
    const since = Math.min(...wanted.map((teammate) => teammate.since))
    // A folder that has had no new file since then cannot hold one of theirs.
    const listOf = async (project: string) =>
      (await changedAtOf(project)) < since - CLOCK_SLACK_MS && project !== this.project ? [] : transcriptsIn(project)
    const unseen = (await mapInBatches(projects, listOf)).flat().filter((path) => !this.#known.has(path))
    await mapInBatches(unseen, (path) => this.#look(path, since))
  }

  async #look(path: string, since: number): Promise<void> {
    if ((await changedAtOf(path)) < since - CLOCK_SLACK_MS) return void this.#known.set(path, null)
    const { firstMessageId, teammate = null } = await readHead(path)
    if (firstMessageId) this.#known.set(path, teammate)
  }
}

/** The session of a team's lead. Once the team's folder is gone, the team's name tells: it holds the start of the id. */
export async function leadSessionOf(claudeFolder: string, team: string) {
  const listed = asText((await objectIn(join(teamFolderPath(claudeFolder, team), 'config.json'))).leadSessionId)
  return (await allTranscripts(claudeFolder))
    .map(sessionIdOf)
    .find((id) => (listed ? id === listed : ownTeamName(id) === team))
}
