// A window with no page: its hub, and the state that a page would build from the hub's changes.
import { expect } from 'vitest'
import { Hub } from '../../src/client/hub/hub.ts'
import { applyChange } from '../../src/core/protocol/apply-changes.ts'
import { mainList } from '../../src/core/tasks/progress.ts'
import { ROOT } from './sandbox.js'
import { asLines } from './task-calls.js'

export async function openHub(sandbox) {
  const hub = new Hub({ appFolder: ROOT, env: { ...sandbox.env } })
  const window = { hub, told: [], ask: (request) => hub.ask(request), quit: () => hub.leave() }
  const batches = []
  hub.listeners.add((sent) => {
    const { batch, ...message } = structuredClone(sent)
    if (!batch) window.told.push(message)
    else if (window.state) window.state = batch.changes.reduce(applyChange, window.state)
    else batches.push(batch)
  })
  const { number, state } = structuredClone(await hub.ask({ type: 'snapshot' }))
  window.state = batches.flatMap((batch) => (batch.number > number ? batch.changes : [])).reduce(applyChange, state)
  sandbox.beforeDispose(window.quit)

  window.names = () => window.state.order.map((id) => window.state.agents[id].info.name)
  window.reach = (machine) => window.state.machines[machine]?.reach
  window.agent = (agentId = window.state.selectedId) => {
    const state = () => window.state.agents[agentId]
    return {
      id: agentId,
      state,
      info: () => state().info,
      ask: (type, fields) => hub.ask({ type, agentId, ...fields }),
      reaches: (status) => expect.poll(() => state()?.info).toMatchObject({ status }),
      tasks: () => asLines(mainList(state().lists)?.tasks ?? []),
      said: () => state().entries.flatMap(({ kind, text }) => (kind === 'prompt' || kind === 'text' ? text : [])),
      outbox: () => state().info.controls.outbox.map(({ text, state }) => `${state}: ${text}`),
    }
  }
  window.start = async (folder, { kind = 'conversation', ...fields } = {}) => {
    await hub.ask({ type: 'start', kind, options: { folder, taskTools: 'tasks', askForList: true }, ...fields })
    return window.agent()
  }
  return window
}
