// Which Task list a session is on. By evidence only: never by its folder, and never by the newest file.
import { join } from 'node:path'
import {
  LIST_VARIABLE,
  namedList,
  ownTeamName,
  sessionList,
  teamList,
  type ListName,
} from '../../core/formats/claude/list-names'
import { asObject } from '../../core/json'
import { namesIn, objectIn } from '../system/files'
import { launchOf, listSetting, type Launched } from './list-setting'
import type { RunningSession } from '../claude/running-sessions'
import { isUsedList, taskFolderPath } from '../claude/task-folder'

export interface Evidence {
  sessionId: string
  folder: string
  /** What its process was launched with. Known for our own agents. */
  launched?: Launched
  running?: RunningSession
  /** Over pipes, a session is in a team only if its own records say so. */
  isPiped?: boolean
  /** The team that its records name. */
  team?: string
  /** The named list that it was on when it last ran. */
  seen?: string
  /** The person's choice, for when nothing else tells. Empty for "none". */
  picked?: string
}

export interface Link extends ListName {
  reason: string
  isCertain: boolean
  /** The session's team, set even while a named list beats the team's, since a lead can only run in a terminal. */
  team?: string
}

/** After `/clear` a team keeps its first session's id, so a running lead is known by its process. */
async function teamLedBy(claudeFolder: string, { sessionId, running }: Evidence): Promise<string | undefined> {
  for (const name of await namesIn(join(claudeFolder, 'teams'))) {
    const { leadSessionId, leadProcess } = await objectIn(join(claudeFolder, 'teams', name, 'config.json'))
    const { pid, procStart } = asObject(leadProcess)
    const isSameProcess = pid === running?.pid && (procStart ?? running?.startTicks) === running?.startTicks
    if (running && pid !== undefined ? isSameProcess : leadSessionId === sessionId) return name
  }
  return undefined
}

async function teamOf(claudeFolder: string, evidence: Evidence): Promise<string | undefined> {
  const { sessionId, running, isPiped, team } = evidence
  // The teams that a terminal makes for itself end with it.
  if (isPiped || running?.isTerminal === false) return team?.startsWith('session-') ? undefined : team
  const known = (await teamLedBy(claudeFolder, evidence)) ?? team
  if (known || running) return known
  // `teams/` goes when the lead exits, but the list named after its session stays.
  return (await isUsedList(taskFolderPath(claudeFolder, ownTeamName(sessionId)))) ? ownTeamName(sessionId) : undefined
}

const UNKNOWN =
  'Nothing says which list this session is on, so its tasks come from its transcript and may be incomplete.'

export async function resolveLink(claudeFolder: string, evidence: Evidence): Promise<Link> {
  const { sessionId, folder, running, seen, picked } = evidence
  const launched = running && !evidence.launched ? await launchOf(claudeFolder, running, folder) : evidence.launched
  const team = await teamOf(claudeFolder, evidence)
  const setting = await listSetting(claudeFolder, folder, launched)
  const link = (name: ListName, reason: string, isCertain = true): Link => ({ ...name, team, reason, isCertain })
  const own = link(sessionList(sessionId), 'It is named after this session.')

  if (setting && (launched || running))
    return link(namedList(setting.name), `${LIST_VARIABLE} is set ${setting.origin}.`)
  if (seen && !launched) return link(namedList(seen), 'The session was on it when it last ran.')
  const teams = team ? link(teamList(team), "It is the list of this session's team.") : undefined
  if (launched) return teams ?? own
  if (teams && (running || (await isUsedList(taskFolderPath(claudeFolder, teams.key))))) return teams
  if (await isUsedList(taskFolderPath(claudeFolder, own.key))) return own

  if (picked) return link(namedList(picked), 'You picked it.', false)
  if (setting && picked === undefined) {
    return link(
      namedList(setting.name),
      `${LIST_VARIABLE} is set ${setting.origin} today, and may have been when it ran.`,
      false,
    )
  }
  return teams ?? link(sessionList(sessionId), UNKNOWN, false)
}
