import type { HostClient } from '../../client/host-client'
import { linesOf } from '../../core/log/entry-text'
import type { Entry } from '../../core/log/entries'
import { applyChange } from '../../core/protocol/apply-changes'
import { resultIn } from '../../core/protocol/messages'
import type { AgentState, HostState } from '../../core/protocol/state'
import type { Target } from './target'

/** Prints each line once, over however many links. */
class Printer {
  /** By entry id. */
  readonly #printed: { entry: Entry; lineCount: number }[] = []

  /** `isLast`: nothing more will be printed, so a reply that is still streaming is printed as far as it has got. */
  print(entries: Entry[], isLast: boolean): void {
    const lines = entries.flatMap((entry) => {
      const { entry: seen, lineCount = 0 } = this.#printed[entry.id] ?? {}
      if (seen === entry && !isLast) return []
      const all = linesOf(isLast && entry.kind === 'text' ? { ...entry, streaming: false } : entry)
      this.#printed[entry.id] = { entry, lineCount: Math.max(lineCount, all.length) }
      return all.slice(lineCount)
    })
    if (lines.length > 0) console.log(lines.join('\n'))
  }
}

/** Calls `isDone` with the agent and its whole log, at each change, until that says so or the tab is closed. */
async function follow(client: HostClient, agentId: string, isDone: (agent: AgentState) => boolean): Promise<void> {
  let state: HostState | undefined
  let isOver = false
  await new Promise<void>((resolve, reject) => {
    const take = (next: HostState) => {
      const agent = (state = next).agents[agentId]
      isOver ||= !agent || (agent.logFrom === 0 && !agent.info.isLoading && isDone(agent))
      if (isOver) resolve()
    }
    client.listeners.add((message) => {
      if (state && message.type === 'changes') take(message.batch.changes.reduce(applyChange, state))
    })
    void client.forward({ type: 'snapshot', logs: { [agentId]: 0 } }, (reply) => {
      if ('error' in reply) reject(new Error(reply.error, { cause: reply.cause }))
      else take(resultIn<{ type: 'snapshot' }>(reply).state)
    })
    void client.closed.then(() => (client.isClosing ? resolve() : reject(new Error('Lost.', { cause: 'link-lost' }))))
  })
}

export async function printLog(agent: string, follows: boolean, target: Target): Promise<void> {
  const printer = new Printer()
  await target.persist(async (client) =>
    follow(client, await client.ask({ type: 'find-agent', text: agent }), ({ info, entries }) => {
      const isLast = !follows || (!info.isConnected && (info.status === 'ended' || info.status === 'failed'))
      printer.print(entries, isLast)
      return isLast
    }),
  )
}
