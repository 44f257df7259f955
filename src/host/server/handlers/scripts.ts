// Requests of `taskdeck agent`. Each returns only once it has taken effect, and none leaves a question open.
import { knownPhase, requestsOf, type AgentInfo } from '../../../core/agent/info'
import { statusWithRun, troubleOf } from '../../../core/agent/status'
import { viewpointOf } from '../../../core/agent/viewpoint'
import type { AgentRow } from '../../../core/protocol/results'
import { summaryOf } from '../../../core/requests/requests'
import { reportRun } from '../../../core/runs/report'
import { fraction } from '../../../core/tasks/progress'
import { report } from '../../../core/tasks/report'
import { summarise } from '../../../core/tasks/unfinished'
import { oneLine } from '../../../core/text'
import { findClaude } from '../../claude/find-claude'
import { checkFolder, expandFolder } from '../../system/folders'
import { openAgent } from '../../tabs/opening'
import type { Tab } from '../../tabs/tab'
import { deliver, refuseIfFailed, refuseIfUntrusted, until } from '../delivery'
import { tabToResume, type Handlers } from './handler'

const troubleWithRun = (info: AgentInfo) =>
  info.status !== 'needs-you' && statusWithRun(info) === 'needs-you' ? info.run?.needs : troubleOf(info)

function rowOf({ info, lists, isRunning, isKept }: Tab): AgentRow {
  const { id, name, title, folder, kind, run, worker } = info
  const work = summarise(lists, viewpointOf(info))
  const summary = [work && fraction(work), troubleWithRun(info) ?? work?.currentTask].filter(Boolean).join(' ')
  const reported = report({ lists, phase: knownPhase(info), warnings: [] })
  return {
    ...{ id, name, title, folder, kind, status: statusWithRun(info), running: isRunning, kept: isKept, summary },
    lists: reported.lists,
    run: run && reportRun(run, lists.find((list) => list.id === run.listId)?.tasks),
    worker: worker && { lead: worker.leadId, task: worker.taskId },
  }
}

export const SCRIPT_HANDLERS = {
  async 'list-agents'(_, caller) {
    await until(() => !caller.tabs.all.some(({ info }) => info.isLoading), caller)
    return caller.tabs.all.map(rowOf)
  },
  'find-agent'({ text }, { tabs }) {
    const named = tabs.all.filter(({ id, name }) => id === text || name === text)
    const isMeant = ({ id, info }: Tab) => (text !== '' && id.startsWith(text)) || info.title === text
    const [tab, ...others] = named.length > 0 ? named : tabs.all.filter(isMeant)
    if (!tab) throw new Error(`No agent has the name or id "${text}". taskdeck agent list shows them.`)
    if (others.length === 0) return tab.id
    throw new Error(`"${text}" fits more than one agent: ${[tab, ...others].map(({ id }) => id).join(', ')}.`)
  },
  async 'start-and-wait'({ kind, options, prompt, name, trust }, caller) {
    const { tabs, client } = caller
    const folder = expandFolder(options.folder)
    await checkFolder(folder)
    if (trust) tabs.services.trust.set(folder, 'trusted')
    await refuseIfUntrusted({ folder }, caller)
    await findClaude(client.env, tabs.services.settings.current.claudeProgram)
    const tab = await openAgent(tabs, {
      kind,
      options: { ...options, folder },
      name: name && oneLine(name),
      starter: client,
    })
    if (prompt !== undefined) await deliver(tab, prompt, undefined, caller)
    else {
      await tab.need('process').resume()
      await tab.need('controls').launched
      refuseIfFailed(tab)
    }
    return { id: tab.id, name: tab.name }
  },
  async 'send-and-wait'({ agentId, messageId, text }, caller) {
    const tab = tabToResume(agentId, caller)
    tab.need('controls')
    if (!tab.isRunning) await refuseIfUntrusted(tab.need('claude').session.owner, caller)
    await deliver(tab, text, messageId, caller)
  },
  async 'wait-for-agent'({ agentId, limitMs }, caller) {
    const { host, tabs } = caller
    const infoNow = () => (host.ending ? undefined : tabs.find(agentId)?.info)
    const isAtRest = (info = infoNow()) => !info || (statusWithRun(info) !== 'working' && !info.isLoading)
    let isLate = false
    const runOut = () => {
      isLate = true
      host.conditions.touch()
    }
    const timer = limitMs === undefined ? undefined : setTimeout(runOut, limitMs).unref()
    do {
      await until(() => isAtRest() || (isLate && !infoNow()?.isLoading), caller)
      // A terminal says that it is idle a moment before its transcript has its last words.
      if (isAtRest()) await tabs.find(agentId)?.source.claude?.session.settled()
      // What a script changes next must not fall into the turn's last span.
      if (isAtRest()) await tabs.find(agentId)?.source.review?.settled()
    } while (!isAtRest() && !isLate)
    clearTimeout(timer)
    const info = infoNow()
    return { status: info ? statusWithRun(info) : 'ended', why: info && troubleWithRun(info) }
  },
  'answer-waiting'({ agentId, isAllowed }, { tabs }) {
    const tab = tabs.get(agentId)
    const [request] = requestsOf(tab.info)
    if (!request && tab.info.status === 'needs-you')
      throw new Error(`${tab.name} asks in its terminal, so it must be answered there.`)
    const asker = tabs.all.find(({ worker, info }) => worker?.leadId === agentId && requestsOf(info).length > 0)
    if (!request && asker) throw new Error(`${tab.name} has no request waiting, but its worker ${asker.id} has.`)
    if (!request) throw new Error(`${tab.name} has no request waiting.`)
    if (isAllowed && request.kind !== 'permission' && request.kind !== 'plan')
      throw new Error(`${tab.name} asks for more than a permission, so answer it in the window: ${summaryOf(request)}`)
    tab.need('controls').answer(request.id, isAllowed ? { type: 'allow' } : { type: 'deny', reason: '' })
    return summaryOf(request)
  },
} satisfies Partial<Handlers>
