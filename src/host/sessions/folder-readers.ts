// Reads lists from their folders alone, with no agent in mind. Each read takes in what is new.
import { basename, dirname, join } from 'node:path'
import {
  isOwnTeamName,
  isSessionId,
  namedList,
  sessionList,
  taskListRef,
  teamList,
} from '../../core/formats/claude/list-names'
import { asText } from '../../core/json'
import type { LogContents } from '../../core/tasks/report'
import { isSameTask } from '../../core/tasks/identity'
import { TASKS_SOURCE, type TaskList } from '../../core/tasks/model'
import { emptyBoard, reduce } from '../../core/tasks/reducer'
import { allTranscripts, sessionIdOf } from '../claude/projects'
import { TaskFolder } from '../claude/task-folder'
import { todoFolder, todoListOfFile, readTodoFile } from '../claude/todo-files'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { exists, mapInBatches, namesIn, objectIn } from '../system/files'
import { SessionReader } from './session-reader'

export class ListFolderReader {
  readonly #folder: TaskFolder
  #board = emptyBoard

  constructor(private readonly path: string) {
    this.#folder = new TaskFolder(path)
  }

  async read(): Promise<LogContents> {
    const { tasks = [], faults = [] } = (await this.#folder.read()) ?? {}
    const key = basename(this.path)
    const team = join(dirname(dirname(this.path)), 'teams', key)
    const isTeam = isOwnTeamName(key) || (await exists(team))
    const name = isSessionId(key) ? sessionList(key) : isTeam ? teamList(key) : namedList(key)
    const sessionId = isSessionId(key) ? key : (asText((await objectIn(join(team, 'config.json'))).leadSessionId) ?? '')
    const list = taskListRef(name, sessionId)
    this.#board = reduce(this.#board, { type: 'read', list, tasks, isFirst: false, mayBeWiped: true })
    // A folder cannot tell whether anyone is at work, so assume so, rather than show its tasks as stalled.
    const lists = this.#board.lists.map((read) => ({
      ...read,
      working: read.current,
      linkedAgents: read.linkedAgents.filter(Boolean),
    }))
    return { lists, warnings: faults.map(({ text }) => `${key}/${text}, skipped`) }
  }
}

/** Sessions on one list each have a copy of it. The first copy stands for all, with all their ids. */
function merged(lists: TaskList[]): TaskList[] {
  const byName = new Map<string, TaskList>()
  for (const list of lists) {
    const name = list.current ? list.key : `${list.id} ${list.linkedAgents.join()}`
    const first = byName.get(name) ?? list
    byName.set(name, { ...first, linkedAgents: [...new Set([...first.linkedAgents, ...list.linkedAgents])] })
  }
  return [...byName.values()]
}

/** Every session's lists, and those that no session is known to be on. */
export class ClaudeFolderReader {
  readonly #sessions = new Map<string, SessionReader>()
  readonly #folders = new Map<string, ListFolderReader>()

  constructor(private readonly path: string) {}

  async read(): Promise<LogContents> {
    const folders = await mapInBatches((await namesIn(join(this.path, 'tasks'))).sort(), (key) => this.#readList(key))
    const transcripts = (await allTranscripts(this.path)).sort()
    const sessions: LogContents[] = []
    for (const transcript of transcripts) sessions.push(await this.#readSession(transcript))

    const stored = folders.flatMap(({ lists }) => lists)
    const telling = sessions.filter(({ lists }) => !lists.some((list) => this.#isGuess(list, stored)))
    const linked = telling.flatMap(({ lists }) => lists)
    const linkedKeys = new Set(linked.map(({ key }) => key))
    const unlinked = [...stored.filter(({ key }) => !linkedKeys.has(key)), ...(await this.#orphanedTodos(transcripts))]
    return {
      lists: merged([...linked, ...unlinked]),
      warnings: [...folders, ...telling].flatMap(({ warnings }) => warnings),
    }
  }

  /** Whether a list built from a transcript alone would only repeat part of a named list, which has all its tasks. */
  #isGuess(list: TaskList, stored: TaskList[]): boolean {
    if (list.scope !== 'session' || list.source !== TASKS_SOURCE || this.#folders.has(list.key)) return false
    const isIn = ({ tasks }: TaskList) => list.tasks.every((task) => tasks.some((other) => isSameTask(task, other)))
    return stored.some((other) => other.scope !== 'session' && isIn(other))
  }

  #readList(key: string): Promise<LogContents> {
    const reader = this.#folders.get(key) ?? new ListFolderReader(join(this.path, 'tasks', key))
    this.#folders.set(key, reader)
    return reader.read().catch((error: unknown) => skipped(key, error))
  }

  async #readSession(transcript: string): Promise<LogContents> {
    const id = sessionIdOf(transcript)
    const reader = this.#sessions.get(id) ?? new SessionReader(this.path, id, { transcriptPath: transcript })
    this.#sessions.set(id, reader)
    const { lists, warnings } = await reader.read().catch((error: unknown) => skipped('its transcript', error))
    return { lists, warnings: warnings.map((warning) => `session ${id}: ${warning}`) }
  }

  async #orphanedTodos(transcripts: string[]): Promise<TaskList[]> {
    const known = new Set(transcripts.map(sessionIdOf))
    const lists = await mapInBatches((await namesIn(todoFolder(this.path))).sort(), async (name) => {
      const list = todoListOfFile(name)
      const items = list && !known.has(list.sessionId) && (await readTodoFile(join(todoFolder(this.path), name)))
      return list && items ? reduce(emptyBoard, { type: 'written', list, items }).lists : []
    })
    return lists.flat()
  }
}

function skipped(what: string, error: unknown): LogContents {
  return { lists: [], warnings: errorCode(error) === 'ENOTDIR' ? [] : [`${what}: ${whyFileFailed(error)}, skipped`] }
}
