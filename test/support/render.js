// Draws a component over a real conversation, in a page with no layout and no host.
import { AgentFold } from '../../src/core/agent/fold.ts'
import { Exchange } from '../../src/core/conversation/exchange.ts'
import { Outbox } from '../../src/core/conversation/outbox.ts'
import { cleanup } from '@testing-library/react'
import { afterEach, vi } from 'vitest'
import { SessionTasks } from '../../src/core/formats/claude/session-tasks.ts'
import { Conversation } from '../../src/core/conversation/conversation.ts'
import { jsonLines } from './streams.js'

export const request = vi.fn(async () => ({ result: undefined }))
window.taskdeck = { platform: 'linux', request }

// A virtual list draws only the rows that fit, and here nothing has a size.
Object.defineProperties(HTMLElement.prototype, { clientHeight: { value: 600 }, offsetHeight: { value: 28 } })
Element.prototype.scrollIntoView = () => {}
globalThis.ResizeObserver = globalThis.IntersectionObserver = class {
  observe() {}
  unobserve() {}
  disconnect() {}
}

afterEach(() => {
  cleanup()
  request.mockReset()
})

/** The state of an agent that has printed these records. */
export function agentAfter(...records) {
  const fold = new AgentFold({ folder: '/project' })
  const tasks = new SessionTasks(fold)
  const pipes = { write() {}, now: Date.now, readsFolderSettings: () => true }
  const exchange = new Exchange(new Conversation(fold, tasks, new Outbox([], () => {})), pipes)
  exchange.receive(new TextEncoder().encode(jsonLines(...records)))
  const { facts, problem, requests } = fold
  const status = tasks.activity.isBusy ? 'working' : 'idle'
  return {
    info: {
      id: 'agent',
      name: 'project',
      kind: 'conversation',
      folder: '/project',
      isConnected: true,
      status,
      facts,
      problem,
      session: { subagents: [] },
      controls: { requests, outbox: [], modes: [], omissions: [] },
    },
    lists: fold.lists,
    entries: fold.log.entries,
    logFrom: 0,
    draft: '',
    draftImages: [],
  }
}
