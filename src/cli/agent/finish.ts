// `taskdeck agent finish`.
import type { Outcome } from '../../core/runs/info'
import { oneLine } from '../../core/text'
import type { Target } from './target'

export interface Finish {
  agent: string
  outcome: Outcome
  force?: boolean
  message?: string
}

export async function finish({ agent, outcome, force, message }: Finish, target: Target): Promise<void> {
  const client = await target.connect()
  const agentId = await client.ask({ type: 'find-agent', text: agent })
  console.log(oneLine(await client.ask({ type: 'finish', agentId, outcome, message, acceptsLosses: force })))
}
