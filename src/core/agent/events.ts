// Everything that a source can say of its agent.
import type { FormatEvent } from '../formats/format'
import type { EntryBody } from '../log/entries'
import type { PlainLine } from '../log/plain-text'
import type { Problem } from '../log/problems'
import type { AgentRequest } from '../requests/requests'
import type { Facts } from './facts'

export type AgentEvent =
  | FormatEvent
  /** A line of the log that no record brought. `turnId` is the id of a message of ours that begins a turn. */
  | { kind: 'entry'; entry: EntryBody; turnId?: string }
  /** A notice that bad input could repeat without end, so the log limits how many it shows. */
  | { kind: 'warning'; text: string }
  /** What a program printed, in no format that we know. */
  | { kind: 'plain'; line: PlainLine }
  /** Lines that have no end yet. They are shown until the next event. */
  | { kind: 'unfinished'; lines: PlainLine[] }
  | { kind: 'facts'; facts: Facts }
  /** Sets the agent's problem or, with no `problem`, clears it. */
  | { kind: 'problem'; problem?: Problem }
  /** `isBySubagent`: the process says that a sub-agent asks, whether or not the log has the call. */
  | { kind: 'asked'; request: AgentRequest; isBySubagent: boolean }
  | { kind: 'answered'; request: AgentRequest; isDenied: boolean }
  /** Nothing is running, whatever the records have said: open calls and requests are over. */
  | { kind: 'halt' }
