// Puts a letter in a team member's inbox, with the lock and the steps that Claude Code takes for it.
import { randomUUID } from 'node:crypto'
import { mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { teamList } from '../../core/formats/claude/list-names'
import { asText, parseJson, type JsonObject } from '../../core/json'
import { letterOf } from '../../core/team/inbox'
import { membersIn } from '../../core/team/team'
import { teamFolderPath } from '../claude/teammate-transcripts'
import { errorCode } from '../system/file-errors'
import { exists, objectIn } from '../system/files'
import { withLock } from '../system/locks'
import { put } from './task-writer'

const CONFIG_TRIES = 20
const CONFIG_PAUSE_MS = 50

async function lettersIn(path: string): Promise<unknown[]> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error
  })
  const letters = text ? parseJson(text) : []
  if (!Array.isArray(letters)) throw new Error('its inbox is damaged')
  return letters as unknown[]
}

/** Claude Code writes the file in place, so one that is there but names no members is read again. */
async function configIn(path: string, tries = CONFIG_TRIES): Promise<JsonObject> {
  const config = await objectIn(path)
  if (membersIn(config) || tries === 1 || !(await exists(path))) return config
  await delay(CONFIG_PAUSE_MS)
  return configIn(path, tries - 1)
}

/** Rejects with the cause, unless the team's own file has the member. */
export async function writeLetter(claudeFolder: string, team: string, member: string, text: string): Promise<void> {
  const config = await configIn(join(teamFolderPath(claudeFolder, team), 'config.json'))
  if (!membersIn(config)?.some(({ name }) => name === member)) throw new Error('it is no longer in a team')
  // Version 2.1.63 keeps the inboxes in another folder than that file, if the team's name has capitals.
  const folder = join(teamFolderPath(claudeFolder, asText(config.name) || team), 'inboxes')
  // A member's name becomes a file's name as a team's does.
  const path = join(folder, `${teamList(member).key}.json`)
  await mkdir(folder, { recursive: true })
  await withLock(path, async () => {
    const letter = letterOf(text, new Date().toISOString(), randomUUID())
    await put(path, JSON.stringify([...(await lettersIn(path)), letter], null, 2))
  })
}
