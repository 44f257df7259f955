// What a host sends to a client, and the version of all that passes between them.
import type { Settings } from '../settings/schema'
import type { PageRequest, ResultOf } from './requests'
import type { ChangeBatch } from './state'

/** Raise it with any new request, and any change to a request, a result or a message: a host outlives an upgrade. */
export const PROTOCOL_VERSION = 6

/** Goes straight to a terminal, past the store. A `screen` replaces all that the terminal shows. */
export type ScreenOutput = { data: string } & ({ type: 'data' } | { type: 'screen'; columns: number; rows: number })
export type TerminalOutput = ScreenOutput & TerminalName

/** An agent's own terminal, or the shell beside it. */
export interface TerminalName {
  agentId: string
  isShell?: boolean
}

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
  /** For the window, from a `taskdeck` that found it open: what that was asked to do. */
  | { type: 'handed-over'; request: unknown }
  /** The host is about to exit because it was told to, and not by a fault. */
  | { type: 'closing' }

/** Beside a plain refusal: the host speaks another version, or the link broke and nobody knows if the request was carried out. */
export type Cause = 'other-version' | 'link-lost'
export type Reply = { result?: unknown } | { error: string; cause?: Cause }

export const causeOf = (error: unknown) => (error as { cause?: Cause }).cause

/** Gives the result its type. Throws the host's reason if it refused. */
export function resultIn<Asked extends PageRequest>(reply: Reply): ResultOf<Asked['type']> {
  if ('error' in reply) throw new Error(reply.error, { cause: reply.cause })
  return reply.result as ResultOf<Asked['type']>
}
