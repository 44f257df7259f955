// What the demo's run plays on: a throwaway repository and Claude folder, with replays for its agents and its check.
import { appendFileSync, mkdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { asText, type JsonObject } from '../../../core/json'
import { TASK_DONE_TOOL } from '../../../core/tasks/mcp-todos'
import { taskFolderPath } from '../../claude/task-folder'
import { writeList } from '../../lists/task-writer'
import type { Environment } from '../../system/environment'
import { OutputTail } from '../../system/output-tail'
import type { Demo, RunStandIns } from '../claude/context'
import type { Launcher } from '../claude/piped-process'
import { DemoProject } from './project'
import { replayOf, type Part } from './replay'
import { FLAW, mending, planning, RUN_STORY, RUN_TASKS, standingBy, type StoryTask } from './run-story'
import { Script } from './script'

const CHECK_LINE_MS = 800
const MAX_OUTPUT = 1_000

const UNSCRIPTED: Pick<StoryTask, 'work' | 'summary'> = {
  work: (worker) => worker.say('The demo has no replay for a task that you add, so this one changes nothing.'),
  summary: 'Nothing was changed.',
}

export class RunStage implements RunStandIns {
  readonly listName = 'csv-export'
  readonly project: DemoProject
  readonly claudeFolder: string
  readonly #ready: Promise<unknown>
  /** For each worker, resolves once it has been closed. */
  readonly #workersGone: Promise<void>[] = []
  /** By worktree, so that a worker whose tab was closed goes on where it was. */
  readonly #parts = new Map<string, Part>()

  constructor(env: Environment) {
    this.project = new DemoProject(RUN_STORY.files, env)
    this.claudeFolder = join(this.project.home, 'claude')
    const tasks = RUN_TASKS.map(({ subject, activeForm, description, blockedBy }, at) => ({
      ...{ id: `${at + 1}`, content: subject, status: 'pending' },
      ...{ activeForm, description, blockedBy },
    }))
    this.#ready = Promise.all([this.project.ready, writeList(taskFolderPath(this.claudeFolder, this.listName), tasks)])
  }

  lead(played: () => void): Launcher {
    const replyTo = (text: string) => (text.startsWith('Taskdeck is running') ? standingBy().steps : undefined)
    const { folder } = this.project
    return replayOf({ steps: planning().steps, tools: ['TaskCreate'], folder, replyTo, played }, this.#ready)
  }

  worker(taskId: string, folder: string): Demo {
    const part = this.#parts.get(folder) ?? this.#workerPart(taskId, folder)
    this.#parts.set(folder, part)
    let gone = () => {}
    this.#workersGone.push(new Promise((resolve) => (gone = resolve)))
    return {
      replay: replayOf(part),
      project: { folder, home: this.project.home },
      cleanUp: () => Promise.resolve(gone()),
    }
  }

  readonly runTool: RunStandIns['runTool'] = async ({ command, folder }, signal, printed) => {
    const { check } = RUN_STORY.options
    if (command !== check) throw new Error(`A demo runs no command. It can only replay ${check}.`)
    const isFlawed = (await readFile(join(folder, FLAW.path), 'utf8').catch(() => '')).includes(FLAW.text)
    const verdict = isFlawed ? `${FLAW.finding}\nTests: 1 failed, 23 passed` : 'Tests: 24 passed'
    const tail = new OutputTail(MAX_OUTPUT, () => printed(tail))
    const print = tail.reader()
    for (const line of ['PASS test/orders.test.ts', 'PASS test/routes.test.ts', verdict]) {
      print(Buffer.from(`${line}\n`))
      await delay(CHECK_LINE_MS, undefined, { signal })
    }
    return isFlawed ? { exit: 'exited with status 1', output: tail.text } : undefined
  }

  /** Waits for the workers to be closed, since their checkpoints lie here too. */
  async remove(): Promise<void> {
    await Promise.allSettled([this.#ready, ...this.#workersGone])
    await this.project.remove()
  }

  #workerPart(taskId: string, folder: string): Part {
    const { work, summary } = RUN_TASKS[Number(taskId) - 1] ?? UNSCRIPTED
    const replyTo = (text: string) => {
      // Each message of the run asks for a report, and a person's does not.
      if (!text.includes(TASK_DONE_TOOL)) return undefined
      if (part.steps.length > 0) return []
      if (text.includes(FLAW.finding)) return mending().steps
      return (text.startsWith('Task #') ? work(new Script()) : new Script()).report(summary).steps
    }
    const record = (printed: JsonObject) => this.#record(printed, folder)
    const part: Part = { steps: [], tools: ['TodoWrite'], folder, replyTo, record }
    return part
  }

  /** A worker that has been cleared away is read from its transcript. */
  #record({ type, uuid, message, session_id, tool_use_result }: JsonObject, cwd: string): void {
    const folder = join(this.claudeFolder, 'projects', 'demo')
    const place = { sessionId: session_id, cwd, isSidechain: false, timestamp: new Date().toISOString() }
    const line = JSON.stringify({ type, uuid, message, toolUseResult: tool_use_result, ...place })
    mkdirSync(folder, { recursive: true })
    appendFileSync(join(folder, `${asText(session_id)}.jsonl`), `${line}\n`)
  }
}
