// Writes what Claude Code would write for a team, into a throwaway folder.
import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { ownTeamName } from '../../../core/formats/claude/list-names'
import type { JsonObject } from '../../../core/json'
import type { Edit, EditableFields } from '../../../core/steering/edits'
import { LEAD } from '../../../core/team/mail'
import { ListFolder } from '../../lists/list-folder'

const COLORS = ['cyan', 'orange', 'pink']
const USAGE = { input_tokens: 9_400, output_tokens: 260 }

export class TeamStage {
  readonly claudeFolder = mkdtempSync(join(tmpdir(), 'taskdeck-demo-'))
  readonly sessionId = randomUUID()
  readonly #team = ownTeamName(this.sessionId)
  readonly #members: JsonObject[] = [{ name: LEAD, agentType: LEAD }]
  readonly #closing = new AbortController()
  #editing: Promise<unknown> = Promise.resolve()

  constructor(private readonly folder: string) {
    this.#writeTeam()
    this.setStatus('busy')
    this.#record(LEAD, { type: 'system' })
  }

  pause(seconds: number): Promise<void> {
    return delay(seconds * 1000, undefined, { signal: this.#closing.signal })
  }

  /** The session is given our own process, which lives as long as the demo does. */
  setStatus(status: 'busy' | 'idle' | 'waiting'): void {
    const waitingFor = status === 'waiting' ? 'permission prompt' : undefined
    const { pid } = process
    this.#write(`sessions/${pid}.json`, {
      pid,
      sessionId: this.sessionId,
      cwd: this.folder,
      entrypoint: 'cli',
      status,
      waitingFor,
    })
  }

  hear(who: string, text: string, from?: string): void {
    const content = from ? `<teammate-message teammate_id="${from}">\n${text}\n</teammate-message>` : text
    this.#record(who, { type: 'user', message: { role: 'user', content } })
  }

  /** Ends the turn. */
  say(who: string, text: string): void {
    this.#reply(who, { type: 'text', text }, 'end_turn')
  }

  /** Records a tool call. Returns a function that records its result. */
  call(who: string, name: string, input: JsonObject): (text: string, toolUseResult?: JsonObject) => void {
    const id = randomUUID()
    this.#reply(who, { type: 'tool_use', id, name, input }, 'tool_use')
    return (content, toolUseResult) =>
      this.#record(who, {
        type: 'user',
        message: { content: [{ type: 'tool_result', tool_use_id: id, content }] },
        toolUseResult,
      })
  }

  async use(who: string, seconds: number, name: string, input: JsonObject, result: string): Promise<void> {
    const finish = this.call(who, name, input)
    await this.pause(seconds)
    finish(result)
  }

  send(from: string, to: string, message: string): void {
    this.call(from, 'SendMessage', { to, message })('Sent.', { success: true })
    this.hear(to, message, from)
  }

  spawn(name: string, description: string, prompt: string): void {
    const finish = this.call(LEAD, 'Agent', { name, description, prompt })
    const member = { name, agentType: 'general-purpose', model: 'demo', color: COLORS[this.#members.length - 1] }
    this.#members.push(member)
    this.#writeTeam()
    this.#write(this.#transcriptOf(name).replace(/jsonl$/, 'meta.json'), { name, taskKind: 'in_process_teammate' })
    finish('Spawned.', { status: 'teammate_spawned', name, team_name: this.#team, tmux_pane_id: 'in-process' })
    this.hear(name, prompt, LEAD)
  }

  async create(subject: string, block: number[], owner = ''): Promise<void> {
    const finish = this.call(LEAD, 'TaskCreate', { subject })
    const id = await this.#edit({
      type: 'add',
      fields: { subject, description: '', status: 'pending', owner },
      block: block.map(String),
    })
    finish(`Task #${id} created successfully: ${subject}`)
  }

  async update(who: string, task: number, fields: Partial<EditableFields>): Promise<void> {
    const finish = this.call(who, 'TaskUpdate', { taskId: `${task}`, ...fields })
    // The person may have deleted the task.
    const id = await this.#edit({ type: 'change', id: `${task}`, fields, block: [], unblock: [] }).catch(
      () => undefined,
    )
    finish(id ? `Updated task #${id} ${Object.keys(fields).join(', ')}` : 'Task not found')
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#editing
    await rm(this.claudeFolder, { recursive: true, force: true })
  }

  #edit(edit: Edit): Promise<string> {
    const written = new ListFolder(join(this.claudeFolder, 'tasks', this.#team)).edit(edit)
    this.#editing = Promise.allSettled([this.#editing, written])
    return written
  }

  #transcriptOf(who: string): string {
    return `projects/demo/${this.sessionId}${who === LEAD ? '' : `/subagents/agent-${who}`}.jsonl`
  }

  #reply(who: string, block: JsonObject, stop_reason: string): void {
    this.#record(who, {
      type: 'assistant',
      message: { id: randomUUID(), model: 'demo', content: [block], stop_reason, usage: USAGE },
    })
  }

  #record(who: string, record: JsonObject): void {
    const stamped = {
      ...record,
      sessionId: this.sessionId,
      isSidechain: who !== LEAD,
      timestamp: new Date().toISOString(),
    }
    appendFileSync(this.#place(this.#transcriptOf(who)), `${JSON.stringify(stamped)}\n`)
  }

  #writeTeam(): void {
    this.#write(`teams/${this.#team}/config.json`, { leadSessionId: this.sessionId, members: this.#members })
  }

  #write(path: string, content: JsonObject): void {
    writeFileSync(this.#place(path), JSON.stringify(content))
  }

  #place(path: string): string {
    this.#closing.signal.throwIfAborted()
    mkdirSync(dirname(join(this.claudeFolder, path)), { recursive: true })
    return join(this.claudeFolder, path)
  }
}
