// A teammate under tmux has a session of its own. Only the records in its transcript tie it to its team.
import { stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { ownTeamName, teamList } from '../../core/formats/claude/list-names'
import type { OwnProcess } from '../../core/formats/claude/origins'
import { asText } from '../../core/json'
import { mapInBatches, objectIn } from '../system/files'
import { readHead, sessionIdOf, transcriptsIn, type TranscriptHead } from './projects'

/** Some file systems keep times only to the second, or to two. */
const CLOCK_SLACK_MS = 2_000

export const teamFolderPath = (claudeFolder: string, team: string) => join(claudeFolder, 'teams', teamList(team).key)

export class TeammateTranscripts {
  /** Null for a transcript that is no teammate's. */
  readonly #known = new Map<string, TranscriptHead['teammate'] | null>()

  constructor(private readonly project: string) {}

  async find(wanted: OwnProcess[]): Promise<string[]> {
    if (wanted.length === 0) return []
    const since = Math.min(...wanted.map((teammate) => teammate.since))
    const unseen = (await transcriptsIn(this.project)).filter((path) => !this.#known.has(path))
    await mapInBatches(unseen, (path) => this.#look(path, since))
    return [...this.#known].flatMap(([path, teammate]) =>
      wanted.some(({ team, name }) => team === teammate?.team && name === teammate.name) ? [path] : [],
    )
  }

  async #look(path: string, since: number): Promise<void> {
    const { mtimeMs } = await stat(path).catch(() => ({ mtimeMs: 0 }))
    if (mtimeMs < since - CLOCK_SLACK_MS) return void this.#known.set(path, null)
    const { firstMessageId, teammate = null } = await readHead(path)
    if (firstMessageId) this.#known.set(path, teammate)
  }
}

/** The session of a team's lead. Once the team's folder is gone, the team's name tells: it holds the start of the id. */
export async function leadSessionOf(claudeFolder: string, team: string, teammateTranscript: string) {
  const listed = asText((await objectIn(join(teamFolderPath(claudeFolder, team), 'config.json'))).leadSessionId)
  const beside = (await transcriptsIn(dirname(teammateTranscript))).map(sessionIdOf)
  return beside.find((id) => (listed ? id === listed : ownTeamName(id) === team))
}
