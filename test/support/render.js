// Draws a component over a real conversation, in a page with no layout and no host.
import { Outbox } from '../../src/core/conversation/outbox.ts'
import { cleanup } from '@testing-library/react'
import { afterEach, vi } from 'vitest'
import { SessionTasks } from '../../src/core/formats/claude/session-tasks.ts'
import { Conversation } from '../../src/core/conversation/conversation.ts'
import { PLAIN_INFO } from '../../src/host/sources/plain-info.ts'
import { jsonLines } from './streams.js'

export const request = vi.fn(async () => ({ result: null }))
window.taskdeck = { platform: 'linux', request }

// A virtual list draws only the rows that fit, and here nothing has a size.
Object.defineProperties(HTMLElement.prototype, { clientHeight: { value: 600 }, offsetHeight: { value: 28 } })
Element.prototype.scrollIntoView = () => {}

afterEach(() => {
  cleanup()
  request.mockClear()
})

/** The props of an agent that has printed these records. */
export function agentAfter(...records) {
  const tasks = new SessionTasks()
  const conversation = new Conversation({ folder: '/project', now: Date.now, tasks, outbox: new Outbox([], () => {}) })
  conversation.connect({ write: () => {} })
  conversation.receive(new TextEncoder().encode(jsonLines(...records)))
  const { facts, status, problem, requests } = conversation
  return {
    info: { ...PLAIN_INFO, ...facts, id: 'agent', name: 'project', status, problem, requests },
    lists: tasks.lists,
  }
}
