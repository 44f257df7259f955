// Requests that read one agent's log, or talk to it.
import { outboxOf, requestsOf } from '../../../core/agent/info'
import { tabToResume, type Caller, type Handlers } from './handler'

const controlsOf = (agentId: string, { tabs }: Caller) => tabs.get(agentId).need('controls')
const resuming = (agentId: string, caller: Caller) => tabToResume(agentId, caller).need('controls')

/** A client's new search makes its last one needless. */
async function newSearch({ client }: Caller) {
  client.search?.abort()
  const { signal } = (client.search = new AbortController())
  // Loaded late: the search brings a Markdown parser, which would slow the start.
  return { signal, ...(await import('../find-in-log')) }
}

export const AGENT_HANDLERS = {
  'show-log': ({ agentId, before }, { tabs, client }) => client.logs.show(tabs.get(agentId).id, before),
  'read-call': ({ agentId, callId }, { tabs }) => tabs.get(agentId).log.detailOf(callId),
  'read-output': ({ agentId, callId }, { tabs }) => tabs.get(agentId).source.controls?.commands.outputOf(callId),
  'send-to-background': ({ agentId, callId }, caller) => controlsOf(agentId, caller).commands.sendToBackground(callId),
  'stop-command': ({ agentId, callId }, caller) => controlsOf(agentId, caller).commands.stop(callId),
  async 'find-in-log'({ agentId, text }, caller) {
    const { findInLog, signal } = await newSearch(caller)
    return findInLog(caller.tabs.get(agentId).log, text, signal)
  },
  async 'find-said'({ text }, caller) {
    const { findSaid, signal } = await newSearch(caller)
    return findSaid(caller.tabs.all, text, signal)
  },
  'save-draft'({ agentId, text, images }, { tabs }) {
    const tab = tabs.get(agentId)
    tab.draft = text ?? tab.draft
    tab.draftImages = images ?? tab.draftImages
  },
  'complete-path': ({ agentId, typed }, caller) => controlsOf(agentId, caller).completePath(typed),
  async send({ agentId, messageId, text, images }, caller) {
    const tab = tabToResume(agentId, caller)
    if (text.trim() === '' && !images?.length) throw new Error('Invalid text: must not be empty.')
    if (text.trim() !== '' && tab.source.controls) caller.host.services.recents.addMessage(text)
    await tab.sendOnce({ text, images }, messageId)
  },
  'send-again': ({ agentId, messageId }, caller) => resuming(agentId, caller).sendAgain(messageId),
  'take-back': ({ agentId, messageId }, caller) => controlsOf(agentId, caller).takeBack(messageId),
  answer({ agentId, requestId, answer }, { tabs }) {
    const tab = tabs.get(agentId)
    const { info, log, lists, draft, draftImages } = tab
    const isOfTrust = requestsOf(info).some(({ id, kind }) => id === requestId && kind === 'trust')
    const holdsNothing = [outboxOf(info), log.entries, lists, draft, draftImages].every(({ length }) => length === 0)
    // To cancel the start of an agent that holds nothing yet is to close its tab.
    if (isOfTrust && answer.type === 'deny' && holdsNothing) void tabs.close(tab)
    else tab.need('controls').answer(requestId, answer)
  },
  interrupt: ({ agentId }, { tabs }) => tabs.get(agentId).need('process').interrupt(),
  resume: ({ agentId }, caller) => tabToResume(agentId, caller).need('process').resume(),
  async stop({ agentId }, { host, tabs }) {
    const tab = tabs.get(agentId)
    const { name, info, source } = tab
    const runsElsewhere = info.isAttached ?? (!info.isConnected && !['ended', 'failed'].includes(info.status))
    if (runsElsewhere && !info.isLoading)
      throw new Error(`${name} was not started by Taskdeck, so it cannot be stopped here.`)
    await Promise.all([source.process?.stop(), host.runs.of(tab)?.stopIfUnderWay()])
  },
  reopen: ({ agentId, kind }, caller) => resuming(agentId, caller).reopen(kind),
  'set-model': ({ agentId, model }, caller) => controlsOf(agentId, caller).choose({ model }),
  'set-mode': ({ agentId, mode }, caller) => controlsOf(agentId, caller).choose({ mode }),
  'set-effort': ({ agentId, effort }, caller) => controlsOf(agentId, caller).choose({ effort }),
  'reconnect-server': ({ agentId, name }, caller) => controlsOf(agentId, caller).reconnectServer(name),
  'review-trust': ({ agentId }, caller) => resuming(agentId, caller).reviewTrust(),
} satisfies Partial<Handlers>
