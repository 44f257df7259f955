import { asObject, asText, objectsIn, type JsonObject } from '../../json'
import { readMail, sentMail, teammateId, teammateName, type Mail } from '../../team/mail'
import { textOf } from '../content'
import { startsSubagent } from '../events'
import { isVersion20 } from './versions'

/** The fields that mark a member's records, as a stream would have them. */
export interface Origin {
  parent_tool_use_id: string
  task_description?: string
  isSidechain: true
  sessionId?: string
}

/** A teammate that runs in a process of its own, as under tmux. */
export interface OwnProcess {
  team: string
  name: string
  /** When the call that started it was made. */
  since: number
}

const assignment = (taskId: unknown) => `\0${asText(taskId)}`

/** Tells which member wrote each transcript beside a session's. Older versions have no `.meta.json`, so records tell. */
export class Origins {
  /** The sub-agents of version 2.0, whose transcripts lie beside the main one. */
  readonly besideMain: string[] = []
  readonly ownProcesses: OwnProcess[] = []
  readonly #callsByAgentId = new Map<string, string>()
  readonly #callsByPrompt = new Map<string, string>()
  /** The teammates that each text was sent to. On 2.1.63 each waking starts a new transcript, known only by what woke it. */
  readonly #addressees = new Map<string, Set<string>>()
  /** The Workflow calls, by the id of their run. Until its result names the run, a call is under `undefined`. */
  readonly #workflows = new Map<unknown, string>()
  readonly #spawnedAt = new Map<string, number>()
  #sessionId?: string

  note(record: JsonObject): void {
    if (!record.isSidechain) this.#sessionId = asText(record.sessionId) ?? this.#sessionId
    for (const block of objectsIn(asObject(record.message).content)) {
      if (block.type === 'tool_use') this.#noteCall(block, record)
      if (typeof block.tool_use_id === 'string') this.#noteResult(block.tool_use_id, record)
    }
  }

  of(agentId: string, meta: JsonObject, records: JsonObject[]): Origin {
    const first = records.find(({ type }) => type === 'user')
    const prompt = textOf(asObject(first?.message).content)
    const [mail] = readMail(prompt)
    const named = meta.taskKind === 'in_process_teammate' ? asText(meta.name) : asText(first?.agentName)
    const teammate = named ?? (mail && !meta.toolUseId ? this.#addresseeOf(mail) : undefined)
    if (teammate !== undefined) {
      return {
        parent_tool_use_id: teammateId(teammate),
        isSidechain: true,
        ...(this.#sessionId && { sessionId: this.#sessionId }),
      }
    }
    const callId = asText(meta.toolUseId) ?? this.#callsByAgentId.get(agentId) ?? this.#callsByPrompt.get(prompt)
    return { parent_tool_use_id: callId ?? agentId, task_description: asText(meta.description), isSidechain: true }
  }

  workflowCallOf(runId: string): string | undefined {
    return this.#workflows.get(runId) ?? this.#workflows.get(undefined)
  }

  /** The name of the teammate that this mail went to. Empty if it could be more than one. */
  #addresseeOf({ text, signal }: Mail): string {
    const key = signal?.type === 'task_assignment' ? assignment(signal.taskId) : text
    const requested = asText(signal?.requestId)?.split('@')[1]
    const names = requested ? [requested] : [...(this.#addressees.get(key) ?? this.#spawnedAt.keys())]
    return names.length === 1 && names[0] !== '*' ? (names[0] ?? '') : ''
  }

  #address(key: string, name: string | undefined): void {
    if (name) this.#addressees.set(key, (this.#addressees.get(key) ?? new Set<string>()).add(name))
  }

  #noteCall({ name, id, input: sent }: JsonObject, record: JsonObject): void {
    const input = asObject(sent)
    const prompt = asText(input.prompt) ?? ''
    if (startsSubagent(asText(name) ?? '') && typeof id === 'string') {
      this.#callsByPrompt.set(prompt, id)
      this.#address(prompt.trim(), asText(input.name))
      if (typeof input.name === 'string')
        this.#spawnedAt.set(input.name, Date.parse(asText(record.timestamp) ?? '') || 0)
    }
    if (name === 'Workflow' && typeof id === 'string') this.#workflows.set(undefined, id)
    const mail = name === 'SendMessage' ? sentMail(input) : undefined
    if (mail) this.#address(mail.text, mail.to)
    const claimer = input.status === 'in_progress' ? teammateName(asText(record.parent_tool_use_id)) : undefined
    if (name === 'TaskUpdate') this.#address(assignment(input.taskId), asText(input.owner) ?? claimer)
  }

  #noteResult(callId: string, { toolUseResult, version }: JsonObject): void {
    const { status, agentId, name, runId, team_name: team, tmux_pane_id: pane } = asObject(toolUseResult)
    if (typeof runId === 'string') this.#workflows.set(runId, callId)
    if (status === 'teammate_spawned' && typeof name === 'string' && typeof team === 'string') {
      if (pane !== 'in-process') this.ownProcesses.push({ team, name, since: this.#spawnedAt.get(name) ?? 0 })
    } else if (typeof agentId === 'string' && /^[\w-]+$/.test(agentId)) {
      if (isVersion20(version) && !this.#callsByAgentId.has(agentId)) this.besideMain.push(agentId)
      this.#callsByAgentId.set(agentId, callId)
    }
  }
}
