// Sees a script's message all the way to its agent, since nobody is there to notice one that gets stuck.
import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { outboxOf } from '../../core/agent/info'
import { isLiveTerminal, troubleOf } from '../../core/agent/status'
import type { Tab } from '../tabs/tab'
import { inTurns } from '../system/in-turn'
import { whyNeedsTrust, type Folders } from '../trust/admission'
import type { Caller } from './handlers/handler'

/** How long a terminal may take to draw a paste, and then to act on Enter. */
const TERMINAL_LIMIT_MS = 15_000
const SCREEN_POLL_MS = 50
const SCREEN_LINES = 200

export const until = (holds: () => unknown, { host, client }: Caller) =>
  host.conditions.until(holds, client.presence.signal)

export async function refuseIfUntrusted(folders: Folders, { tabs, client }: Caller): Promise<void> {
  const why = await whyNeedsTrust(folders, client.env, tabs.services.trust)
  if (why) throw new Error(why)
}

export function refuseIfFailed({ name, info, isRunning }: Tab): void {
  if (!isRunning) throw new Error(`${name} has stopped. ${troubleOf(info) ?? ''}`)
}

/** Enter goes only to a terminal that is idle and has drawn the text, so that it can answer no dialog. */
async function typeInTerminal(tab: Tab, send: () => Promise<boolean>, caller: Caller): Promise<boolean> {
  const screen = tab.source.terminal
  const refuseUnlessIdle = () => {
    refuseIfFailed(tab)
    if (tab.info.status === 'needs-you') throw new Error(`${tab.name} waits for an answer in its terminal.`)
  }
  refuseUnlessIdle()
  if (screen?.hasTypedText) throw new Error(`${tab.name} has text in its terminal that has not been sent.`)
  const before = await screen?.lastLines(SCREEN_LINES)
  if (!(await send())) return false
  const deadline = Date.now() + TERMINAL_LIMIT_MS
  do await delay(SCREEN_POLL_MS)
  while (Date.now() < deadline && (await screen?.lastLines(SCREEN_LINES)) === before)
  await tab.source.claude?.session.checkProcess()
  refuseUnlessIdle()
  if (caller.client.presence.signal.aborted) return false
  screen?.type('\r')
  return true
}

async function deliverToTerminal(tab: Tab, send: () => Promise<boolean>, caller: Caller): Promise<void> {
  caller.client.presence.signal.throwIfAborted()
  const { session } = tab.need('claude')
  const isReady = () => tab.info.status !== 'working' && (session.running ?? tab.info.status === 'needs-you')
  await until(() => !tab.isRunning || isReady(), caller)
  const promptsNow = () => `${session.id} ${tab.log.entries.filter(({ kind }) => kind === 'prompt').length}`
  const before = promptsNow()
  const isLive = isLiveTerminal(tab.info)
  if (!(await (isLive ? typeInTerminal(tab, send, caller) : send()))) return
  const hasPrompt = () => !session.isLoading && promptsNow() !== before
  const isTaken = () => hasPrompt() || tab.info.status === 'needs-you' || !tab.isRunning
  const { signal } = caller.client.presence
  await caller.host.conditions
    .until(isTaken, isLive ? AbortSignal.any([signal, AbortSignal.timeout(TERMINAL_LIMIT_MS)]) : signal)
    .catch(() => {
      throw new Error(`The message was typed into the terminal of ${tab.name}, which shows no sign of taking it.`)
    })
  await session.checkProcess()
  if (!hasPrompt()) refuseIfFailed(tab)
}

/** A terminal has one line to type in, so messages that come at once take turns. */
const queues = new WeakMap<Tab, ReturnType<typeof inTurns>>()

function inTurn(tab: Tab, work: () => Promise<void>): Promise<void> {
  const queue = queues.get(tab) ?? inTurns()
  queues.set(tab, queue)
  return queue(work)
}

/** Resolves once the agent has taken the message, or has it in its queue. */
export async function deliver(tab: Tab, text: string, messageId: string | undefined, caller: Caller): Promise<void> {
  const id = messageId ?? randomUUID()
  const send = () => tab.sendOnce({ text }, id)
  await until(() => !tab.info.isLoading, caller)
  if (tab.info.kind === 'terminal') return inTurn(tab, () => deliverToTerminal(tab, send, caller))
  await send()
  const stateNow = () => outboxOf(tab.info).find((message) => message.id === id)?.state
  await until(() => stateNow() !== 'sending', caller)
  if (stateNow() !== 'not-sent') return
  // The script still has its text, and is told. Left in the tab, the message could be sent a second time.
  await tab.need('controls').takeBack(id)
  throw new Error(`${tab.name} did not take the message. ${troubleOf(tab.info) ?? 'It was stopped.'}`)
}
