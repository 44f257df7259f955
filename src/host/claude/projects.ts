// Finding things in Claude's `projects/` folder.
import { stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { isSafeId } from '../../core/formats/claude/list-names'
import { groupBy } from '../../core/group-by'
import { exists, mapInBatches, namesIn, realFolder } from '../system/files'
import { isUsedList, taskFolderPath } from './task-folder'
import { lastIn, readHead } from './transcript-ends'

/** Longer names are cut here, and end in a hash that we cannot compute. */
const MAX_PROJECT_NAME = 200

export const sessionIdOf = (transcript: string) => basename(transcript, '.jsonl')

const projectName = (folder: string) => folder.replace(/[^a-zA-Z0-9]/g, '-')

/** Where sessions that begin in a folder put their transcripts. */
export async function projectFolder(claudeFolder: string, folder: string): Promise<string> {
  const projects = join(claudeFolder, 'projects')
  const real = await realFolder(folder)
  // macOS may store an accent apart from its letter, and some versions of Claude Code join the two first.
  const [stored, joined] = [projectName(real), projectName(real.normalize())]
  const name = joined !== stored && (await exists(join(projects, joined))) ? joined : stored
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

/** Of the files of one session, the one that it has gone on in. A copy's own date says nothing. */
async function latestCopy(paths: string[]): Promise<string | undefined> {
  if (paths.length < 2) return paths[0]
  const measure = async (path: string) => {
    const time = (await readHead(path)).firstMessageId ? await lastIn(path, 'timestamp') : undefined
    return { path, time: Date.parse(time ?? '') || 0, size: (await stat(path)).size }
  }
  const copies = await Promise.all(paths.map((path) => measure(path).catch(() => ({ path, time: 0, size: 0 }))))
  return copies.sort((a, b) => b.time - a.time || b.size - a.size)[0]?.path
}

/** One for each session. */
export async function allTranscripts(claudeFolder: string): Promise<string[]> {
  const paths = (await mapInBatches(await allProjectFolders(claudeFolder), transcriptsIn)).flat()
  const copies = [...groupBy(paths, sessionIdOf).values()]
  const chosen = await mapInBatches(
    copies.filter((some) => some.length > 1),
    latestCopy,
  )
  return [...copies.filter((some) => some.length === 1).flat(), ...chosen.filter((path) => path !== undefined)]
}

/** Looks in every project: a transcript moves when its session enters a worktree, and may leave a copy behind. */
export async function findTranscript(claudeFolder: string, sessionId: string): Promise<string | undefined> {
  if (!isSafeId(sessionId)) return undefined
  const paths = (await allProjectFolders(claudeFolder)).map((project) => join(project, `${sessionId}.jsonl`))
  const found = await mapInBatches(paths, async (path) => ((await exists(path)) ? path : []))
  return latestCopy(found.flat())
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
