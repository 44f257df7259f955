import { startsSubagent, type Message, type ToolResult } from './messages'

interface RunningSubagent {
  isBackground: boolean
  /** Whether the CLI announced its start, and so will announce its end. Version 2.0 does neither. */
  isAnnounced: boolean
}

/** Follows what is running in one Claude Code process. The end of a turn alone does not mean idle. */
export class Activity {
  inTurn = false
  /** By the call that started each. */
  readonly subagents = new Map<string, RunningSubagent>()

  /** Shell commands that may outlive their turn, by their calls. */
  readonly commands = new Set<string>()
  /** Background agents whose end this version will never announce. */
  untracked = 0
  readonly #firstCalls = new Map<string, string>()

  /** Whether anything is, or may be, running. */
  get mayBeWorking(): boolean {
    return this.isBusy || this.commands.size > 0 || this.untracked > 0
  }

  /** A sub-agent that is woken again goes on writing under the call that first started it. */
  byFirstCall(message: Message): Message {
    if ((message.kind !== 'subagent-start' && message.kind !== 'work-end') || !message.workId) return message
    const callId = this.#firstCalls.get(message.workId) ?? message.callId
    this.#firstCalls.set(message.workId, callId)
    return { ...message, callId }
  }

  get isBusy(): boolean {
    return this.inTurn || this.subagents.size > 0
  }

  get backgroundCount(): number {
    return [...this.subagents.values()].filter(({ isBackground }) => isBackground).length
  }

  read(message: Message): void {
    switch (message.kind) {
      case 'turn-start':
        this.inTurn = true
        break
      case 'prompt':
        this.inTurn ||= !message.text.startsWith('/')
        break
      case 'call':
        if (!message.parentCallId) this.inTurn = true
        if (startsSubagent(message.name)) this.subagents.set(message.id, { isBackground: false, isAnnounced: false })
        break
      case 'subagent-start':
        this.subagents.set(message.callId, { isBackground: message.isBackground, isAnnounced: true })
        break
      case 'call-result':
        this.#readResult(message)
        break
      case 'command-start':
        this.commands.add(message.callId)
        break
      case 'work-end':
        this.commands.delete(message.callId)
        this.subagents.delete(message.callId)
        break
      case 'turn-end':
        this.inTurn = false
        this.#dropForeground()
        break
    }
  }

  stop(): void {
    this.inTurn = false
    this.subagents.clear()
    this.commands.clear()
    this.untracked = 0
  }

  #readResult({ id, isError, data }: ToolResult): void {
    if (!data?.backgroundTaskId) this.commands.delete(id)
    const subagent = this.subagents.get(id)
    if (!subagent) return
    subagent.isBackground ||= data?.status === 'async_launched'
    if (subagent.isBackground && !subagent.isAnnounced) this.untracked++
    if (isError || !subagent.isBackground || !subagent.isAnnounced) this.subagents.delete(id)
  }

  #dropForeground(): void {
    // A foreground agent outlives the turn only inside a background one.
    if (this.backgroundCount === 0) this.subagents.clear()
  }
}
