// What a host sends to a client, and the version of all that passes between them.
import type { Settings } from '../settings/schema'
import type { Request, ResultOf } from './requests'
import type { ChangeBatch } from './state'

/** Raise it with any change to a request, a result or a message that the other side could misread. */
export const PROTOCOL_VERSION = 3

/** Goes straight to a terminal, past the store. A `screen` replaces all that the terminal shows. */
export type ScreenOutput = { data: string } & ({ type: 'data' } | { type: 'screen'; columns: number; rows: number })
export type TerminalOutput = ScreenOutput & { agentId: string }

/** Something that a person who is looking elsewhere should hear of. */
export interface Attention {
  kind: keyof Settings['notifications']
  agentId: string
  title: string
  body: string
}

export type HostMessage =
  | { type: 'changes'; batch: ChangeBatch }
  | { type: 'terminal'; output: TerminalOutput }
  | { type: 'attention'; attention: Attention }

export type Reply = { result: unknown } | { error: string }

/** Gives the result its type. Throws the host's reason if it refused. */
export function resultIn<Asked extends Request>(reply: Reply): ResultOf<Asked['type']> {
  if ('error' in reply) throw new Error(reply.error)
  return reply.result as ResultOf<Asked['type']>
}
