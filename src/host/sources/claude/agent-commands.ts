// The slow and the background commands of an agent that runs over pipes.
import type { Exchange } from '../../../core/conversation/exchange'
import { asText } from '../../../core/json'
import { shownResult } from '../../../core/log/results'
import type { Session } from '../../sessions/session'

export class AgentCommands {
  constructor(
    private readonly session: Session,
    private readonly exchange: () => Exchange | undefined,
  ) {}

  /** Undefined where Claude Code cannot tell: before it has announced the command, or in an older version. */
  async outputOf(callId: string): Promise<string | undefined> {
    const task_id = this.session.fold.log.call(callId)?.job?.id
    const { body } =
      (task_id && (await this.exchange()?.channel.control({ subtype: 'get_task_output', task_id }))) || {}
    const output = asText(body?.output)
    return output && shownResult(body?.truncated ? output.replace(/^.*/, '…') : output, true)
  }

  async sendToBackground(callId: string): Promise<void> {
    await this.#running(callId).channel.control({ subtype: 'background_tasks', tool_use_id: callId })
  }

  stop(callId: string): Promise<void> {
    return this.#running(callId).stopJob(callId)
  }

  #running(callId: string): Exchange {
    const exchange = this.exchange()
    if (!exchange || !this.session.tasks.activity.jobs.has(callId)) throw new Error('That command has ended.')
    return exchange
  }
}
