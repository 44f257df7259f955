import { randomUUID } from 'node:crypto'
import { copyFile, mkdir } from 'node:fs/promises'
import { dirname, join, relative, resolve } from 'node:path'
import { hasOwnPrograms, hasWorkToLose } from '../../core/agent/status'
import { EDITING_TOOLS } from '../../core/formats/claude/work-in-hand'
import type { RunTask, Sightings } from '../../core/runs/model'
import { pathWithin } from '../../core/text'
import { findTranscript } from '../claude/projects'
import type { RunSetting } from '../storage/run-store'
import type { Environment } from '../system/environment'
import { exists } from '../system/files'
import { newTab } from '../tabs/new-tabs'
import type { Tab } from '../tabs/tab'
import type { Tabs } from '../tabs/tabs'
import { LOCAL_SETTINGS } from '../trust/review'
import { sightingOf } from './sighting'

/** Our messages' ids begin so. After a restart, that tells them from any that the user had sent. */
const OUR_MARK = '7a5c0b0b'

/** The tabs of a run's workers, and the folders that they work in. */
export class Workers {
  constructor(
    private readonly tabs: Tabs,
    private readonly lead: Tab,
    private readonly runId: string,
    private readonly setting: RunSetting,
  ) {}

  /** By task. */
  get all(): Map<string, Tab> {
    const { runId } = this
    return new Map(this.tabs.all.flatMap((tab) => (tab.worker?.runId === runId ? [[tab.worker.taskId, tab]] : [])))
  }

  get sightings(): Sightings {
    return new Map([...this.all].map(([id, tab]) => [id, sightingOf(tab)]))
  }

  worktreeOf(id: string): string {
    return join(this.setting.worktreesFolder, `task-${id}`)
  }

  /** The same folder of the repository as the lead's. It is made if git tracks nothing there. */
  async folderOf(id: string): Promise<string> {
    const { root, folder } = this.setting.repository
    const twin = join(this.worktreeOf(id), relative(root, folder))
    if (folder !== root) await mkdir(twin, { recursive: true })
    return twin
  }

  /** Older versions of Claude Code look for the user's own rules in the worktree alone, and would allow what those deny. */
  async giveLocalSettings(id: string): Promise<void> {
    const theirs = join(this.setting.repository.folder, LOCAL_SETTINGS)
    const twin = join(await this.folderOf(id), LOCAL_SETTINGS)
    if (!(await exists(theirs)) || (await exists(twin))) return
    await mkdir(dirname(twin), { recursive: true })
    await copyFile(theirs, twin)
  }

  /** The files in its worktree that the task's worker wrote with an editing tool. */
  writtenBy(id: string): string[] {
    const tab = this.all.get(id)
    const paths = tab?.log.entries.flatMap((entry) =>
      entry.kind === 'tool' && entry.file && EDITING_TOOLS.includes(entry.name)
        ? resolve(tab.info.folder, entry.file.path)
        : [],
    )
    return [...new Set(paths)].filter((path) => pathWithin(this.worktreeOf(id), path) !== path)
  }

  /** The task's tab, with its log read and none of our messages left in it. One that was closed opens on the same session. */
  async ready(id: string, task: RunTask, env: Environment): Promise<Tab> {
    const tab = this.all.get(id) ?? (await this.#open(id, task, env))
    const { outbox } = tab.need('controls')
    await tab.need('claude').session.loaded
    for (const message of outbox.at('not-sent')) if (message.id.startsWith(OUR_MARK)) outbox.take(message.id)
    tab.mayBeStartedBy({ env, isWindow: false })
    return tab
  }

  send(tab: Tab, text: string): Promise<void> {
    return tab.need('controls').send({ text }, OUR_MARK + randomUUID().slice(OUR_MARK.length))
  }

  /** Whether closing its tab would lose something of the user's. */
  isInUse(id: string): boolean {
    const tab = this.all.get(id)
    if (!tab) return false
    const { info, draft, draftImages, unsent } = tab
    const isAtWork = hasWorkToLose(info) && !info.session?.isBetweenTurns
    return (
      isAtWork ||
      hasOwnPrograms(info) ||
      draft.trim() !== '' ||
      [...draftImages, ...(unsent?.messages ?? [])].length > 0
    )
  }

  /** Any message that the user had queued stays in the tab, as not sent. */
  async interrupt(tab: Tab): Promise<void> {
    const { outbox } = tab.need('controls')
    const theirs = outbox.pending.filter(({ id }) => !id.startsWith(OUR_MARK))
    const givenBack = await tab.need('process').interrupt()
    for (const message of theirs) if (givenBack.includes(message)) outbox.add(message, 'not-sent')
  }

  /** With no id, stops them all. Resolves once their processes have gone. */
  async stop(id?: string): Promise<void> {
    const stopping = [...this.all].filter(([some]) => id === undefined || some === id)
    await Promise.all(stopping.map(([, tab]) => tab.need('process').stop()))
  }

  async close(id: string): Promise<void> {
    const tab = this.all.get(id)
    if (tab) await this.tabs.close(tab)
  }

  async #open(taskId: string, { owner, sessionId }: RunTask, env: Environment): Promise<Tab> {
    const { launch, claudeFolder, leadFolder } = this.setting
    const fresh = newTab('conversation', { ...launch, folder: await this.folderOf(taskId) }, {})
    const hasPast = sessionId !== undefined && (await findTranscript(claudeFolder, sessionId)) !== undefined
    const tab = this.tabs.open(
      {
        ...{ ...fresh, claudeFolder, isNamed: true },
        name: owner ?? fresh.name,
        sessionId: sessionId ?? fresh.sessionId,
        worker: { runId: this.runId, leadId: this.lead.id, taskId, leadFolder },
      },
      { env, isWindow: false },
      this.lead.demo?.run?.worker(taskId, fresh.options.folder),
    )
    if (hasPast) tab.source.load?.()
    return tab
  }
}
