// The host as a window sees it: requests go in, and state is rebuilt from the changes that come out.
import { duplexPair } from 'node:stream'
import { expect, test as base } from 'vitest'
import { HostClient } from '../../src/client/host-client.ts'
import { applyChange } from '../../src/core/protocol/apply-changes.ts'
import { isInternal } from '../../src/core/tasks/model.ts'
import { mainList } from '../../src/core/tasks/progress.ts'
import { Host } from '../../src/host/server/host.ts'
import { claim, serve } from '../../src/host/server/listen.ts'
import { BIN } from './command.js'
import { createSandbox } from './sandbox.js'
import { asLines } from './task-calls.js'

/** An agent's info with its parts spread out, since no test cares which part holds a field. */
const flat = (info) => ({ ...info, ...info.facts, ...info.session, ...info.controls })

export async function openHost(sandbox, options) {
  const { env } = sandbox
  const own = { program: process.execPath, script: BIN }
  const inner = new Host({ dataFolder: env.TASKDECK_HOME, env, own })
  // A Terminal's hooks reach their host by its socket.
  const server = await claim(env.TASKDECK_HOME, (socket) => serve(inner, socket))
  server?.unref()
  const host = await connectTo(inner, sandbox, options)
  host.shutDown = () => inner.shutDown().finally(() => server?.close())
  return host
}

const wholeLogsOf = (inner) => Object.fromEntries(inner.tabs.all.map(({ id }) => [id, 0]))

/**
 * Another window on a running host, over a stream as if it were the socket. It asks for the whole log of every
 * agent, unless it `pages` as a window does.
 */
export async function connectTo(inner, sandbox, { pages = false } = {}) {
  const [near, far] = duplexPair()
  near.on('close', () => far.destroy())
  serve(inner, far)
  const client = new HostClient(near)
  const host = { inner, batches: [], attentions: [], terminalOutputs: [], disconnect: () => client.close() }
  /** By agent id. A refusal means that the tab has closed since. */
  const logRequests = new Map()
  const askForLog = (agentId) => logRequests.set(agentId, client.forward({ type: 'show-log', agentId, before: 0 }))
  client.listeners.add(({ batch, output, attention }) => {
    if (output) host.terminalOutputs.push(output)
    if (attention) host.attentions.push(attention)
    if (batch) host.batches.push(batch)
    if (batch && host.state) host.state = batch.changes.reduce(applyChange, host.state)
    for (const { type, agent } of pages ? [] : (batch?.changes ?? []))
      if (type === 'agent-set' && !logRequests.has(agent.info.id)) askForLog(agent.info.id)
  })
  host.ask = async (request) => {
    const wantsAll = request?.type === 'snapshot' && !pages
    const result = await client.ask(wantsAll ? { logs: wholeLogsOf(inner), ...request } : request)
    await Promise.all(logRequests.values())
    return result
  }
  host.start = async (prompt, { kind = 'conversation', trust, ...options } = {}) => {
    const defaults = { folder: sandbox.project, taskTools: 'tasks', askForList: true }
    await host.ask({ type: 'start', kind, options: { ...defaults, ...options }, prompt, trust })
    return host.agent(host.state.selectedId)
  }
  host.open = async (sessionId, resumeAs) => {
    await host.ask({ type: 'open-session', sessionId, resumeAs })
    const agent = host.agent(host.state.selectedId)
    await expect.poll(() => agent.info().isLoading).toBeFalsy()
    return agent
  }
  host.agent = (agentId) => {
    const state = () => host.state.agents[agentId]
    const ask = (type, fields) => host.ask({ type, agentId, ...fields })
    const reaches = (status) => expect.poll(() => state().info.status).toBe(status)
    return {
      ask,
      reaches,
      info: () => flat(state().info),
      lists: () => state().lists,
      entries: (kind) => state().entries.filter((entry) => !kind || entry.kind === kind),
      outbox: () => state().info.controls.outbox.map(({ text, state }) => `${state}: ${text}`),
      notices: () =>
        state().entries.flatMap(({ kind, text, detail = '' }) => (kind === 'notice' ? `${text} ${detail}`.trim() : [])),
      earlier: () =>
        state()
          .lists.filter(({ current, tasks }) => !current && tasks.length > 0)
          .map(({ tasks }) => asLines(tasks)),
      tasks: () => asLines(mainList(state().lists)?.tasks.filter((task) => !isInternal(task)) ?? []),
      /** Resolves once its list's folder has been read as it is now. */
      async settled() {
        await this.session().linked.refresh()
        await ask('save-draft')
      },
      session: () => inner.tabs.get(agentId).source.session,
      screen: () => inner.tabs.get(agentId).source.terminal.lastLines(100),
      /** Types into a terminal. Enter waits until the text is on screen, or the two would be taken for a paste. */
      async type(data) {
        await ask('write-terminal', { data })
        await expect.poll(this.screen).toContain(data)
        await ask('write-terminal', { data: '\r' })
      },
      goTo: (taskId) => ask('go-to-owner', { listId: mainList(state().lists).id, taskId: `${taskId}` }),
      /** A run may say that its worker asks a moment before the worker's own tab does. */
      async answer(answer) {
        await expect.poll(() => state().info.controls.requests).not.toEqual([])
        return ask('answer', { requestId: state().info.controls.requests[0].id, answer })
      },
      /** Sends a message and waits for its turn to end. */
      async turn(text, endsAs = 'idle') {
        await ask('send', { text })
        await reaches(endsAs)
      },
    }
  }
  host.shutDown = () => inner.shutDown()
  /** The state as the changes have built it, and as the host has it at the same moment. */
  host.bothStates = async () => {
    let rebuilt
    const { result } = await client.forward(
      { type: 'snapshot', logs: wholeLogsOf(inner) },
      () => (rebuilt = host.state),
    )
    return { rebuilt, state: result.state }
  }
  await client.greet({ isWindow: true, env: sandbox.env })
  // The object itself, since tests change it after the host has opened.
  Array.from(inner.clients).at(-1).env = sandbox.env
  const { number, state } = await host.ask({ type: 'snapshot' })
  const since = host.batches.filter((batch) => batch.number > number)
  host.state = since.flatMap(({ changes }) => changes).reduce(applyChange, state)
  return host
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  sandbox: async ({}, use) => {
    const sandbox = await createSandbox()
    await use(sandbox)
    await sandbox.dispose()
  },
  model: ({ sandbox }, use) => use(sandbox.model),
  host: async ({ sandbox }, use) => {
    const host = await openHost(sandbox)
    await use(host)
    const { rebuilt, state } = await host.bothStates()
    await host.shutDown()
    expect([...host.inner.services.diagnostics.unknownMessages.keys()], 'types of message to decide on').toEqual([])
    // Whatever a test did, the changes must add up to the truth.
    expect(withoutDrafts(rebuilt)).toEqual(withoutDrafts(state))
  },
})

const withoutDrafts = (state) =>
  JSON.parse(JSON.stringify(state, (key, value) => (key.startsWith('draft') ? undefined : value)))

/** Opens a new host on the same data, and waits for its tabs to load. */
export async function restart(sandbox, old) {
  await old?.shutDown()
  const host = await openHost(sandbox)
  sandbox.beforeDispose(host.shutDown)
  const agents = host.state.order.map(host.agent)
  await expect.poll(() => agents.some((agent) => agent.info().isLoading)).toBe(false)
  return { host, agents, agent: agents[0] }
}
