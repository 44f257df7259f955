// Finding things in Claude's `projects/` folder.
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { SHAPES } from '../../core/formats'
import { readEvents } from '../../core/formats/claude/read-events'
import { claudeFormat } from '../../core/formats/claude/format'
import { isSafeId } from '../../core/formats/claude/list-names'
import { asObject, asText, parseJson } from '../../core/json'
import { RecordReader } from '../../core/records/record-reader'
import { exists, mapInBatches, namesIn, realFolder } from '../system/files'
import { isUsedList, taskFolderPath } from './task-folder'

/** Longer names are cut here, and end in a hash that we cannot compute. */
const MAX_PROJECT_NAME = 200
const HEAD_BYTES = 1024 * 1024
const TAIL_BYTES = 256 * 1024

export const sessionIdOf = (transcript: string) => basename(transcript, '.jsonl')

/** Where sessions that begin in a folder put their transcripts. */
export async function projectFolder(claudeFolder: string, folder: string): Promise<string> {
  const projects = join(claudeFolder, 'projects')
  const name = (await realFolder(folder)).replace(/[^a-zA-Z0-9]/g, '-')
  if (name.length <= MAX_PROJECT_NAME) return join(projects, name)
  const start = name.slice(0, MAX_PROJECT_NAME)
  return join(projects, (await namesIn(projects)).find((known) => known.startsWith(start)) ?? start)
}

export async function allProjectFolders(claudeFolder: string): Promise<string[]> {
  const projects = join(claudeFolder, 'projects')
  return (await namesIn(projects)).map((name) => join(projects, name))
}

export async function transcriptsIn(project: string): Promise<string[]> {
  const names = (await namesIn(project)).filter((name) => name.endsWith('.jsonl') && !name.startsWith('agent-'))
  return names.map((name) => join(project, name))
}

/** A transcript stays under the project where its session began, so `likelyFolder` is only tried first. */
export async function findTranscript(claudeFolder: string, sessionId: string, likelyFolder?: string) {
  if (!isSafeId(sessionId)) return undefined
  const inProject = async (project: string) => {
    const path = join(project, `${sessionId}.jsonl`)
    return (await exists(path)) ? path : undefined
  }
  const likely = likelyFolder && (await inProject(await projectFolder(claudeFolder, likelyFolder)))
  return likely || (await mapInBatches(await allProjectFolders(claudeFolder), inProject)).find(Boolean)
}

export interface TranscriptHead {
  folder?: string
  title?: string
  firstMessageId?: string
  /** Set once a record shows that the file is a transcript, and not a stream or another program's log. */
  sessionId?: string
  /** Set for a teammate that has a process, and so a session, of its own. */
  teammate?: { team: string; name: string }
}

/** Reads as far as the first prompt that is no slash command. */
export async function readHead(path: string): Promise<TranscriptHead> {
  const head: TranscriptHead = {}
  const reader = new RecordReader(SHAPES, {
    skipped: () => {},
    record: (record) => {
      head.folder ??= asText(record.cwd)
      if (record.message) head.firstMessageId ??= asText(record.uuid)
      if (record.message && claudeFormat.recognises(record)) head.sessionId ??= asText(record.sessionId)
      for (const event of readEvents(record)) {
        if (event.kind === 'in-team' && event.member) head.teammate ??= { team: event.name, name: event.member }
        if (event.kind === 'prompt' && !event.text.startsWith('/')) head.title ??= event.text
      }
    },
  })
  try {
    for await (const bytes of createReadStream(path, { end: HEAD_BYTES, highWaterMark: 4 * 1024 })) {
      reader.push(bytes as Buffer)
      if (head.title !== undefined) break
    }
  } catch {
    // A transcript that cannot be read has no head. Opening it says why.
  }
  return head
}

/** The folder of the last record that names one. */
export async function lastFolderIn(transcript: string): Promise<string | undefined> {
  const start = Math.max(0, (await stat(transcript)).size - TAIL_BYTES)
  const lines = (await text(createReadStream(transcript, { start }))).split('\n')
  const folderOf = (line = '') => asText(asObject(parseJson(line)).cwd)
  return folderOf(lines.findLast(folderOf))
}

/** Nothing marks a fork, so look for its parent: a session that has a list, and begins with the same record. */
export async function isFork(claudeFolder: string, transcript: string): Promise<boolean> {
  const { firstMessageId } = await readHead(transcript)
  if (!firstMessageId) return false
  for (const other of await transcriptsIn(dirname(transcript))) {
    if (other === transcript || !(await isUsedList(taskFolderPath(claudeFolder, sessionIdOf(other))))) continue
    if ((await readHead(other)).firstMessageId === firstMessageId) return true
  }
  return false
}
