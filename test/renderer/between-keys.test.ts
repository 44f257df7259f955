import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { betweenKeys, noteTyping } from '../../src/renderer/state/between-keys.ts'
import { ask } from '../../src/renderer/state/host.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.runAllTimers().useRealTimers())

test('a change waits only while the person types: until the next key is drawn, or they pause', () => {
  const drawn = []
  const change = (name) => betweenKeys(() => drawn.push(name))
  change('at rest')
  noteTyping()
  change('first')
  change('second')
  expect(drawn).toEqual(['at rest'])
  vi.advanceTimersToNextFrame().advanceTimersByTime(1)
  change('last')
  expect(drawn).toEqual(['at rest', 'first', 'second'])
  vi.runAllTimers()
  change('at rest again')
  expect(drawn.slice(3)).toEqual(['last', 'at rest again'])
})

test("a request's changes are there when its reply is, but for a draft's", async () => {
  const draw = vi.fn()
  window.taskdeck = { request: async () => ({ result: undefined }) }
  noteTyping()
  betweenKeys(draw)
  await ask({ type: 'save-draft', agentId: 'a', text: 'x' })
  expect(draw).not.toHaveBeenCalled()
  await ask({ type: 'interrupt', agentId: 'a' })
  expect(draw).toHaveBeenCalledOnce()
  betweenKeys(draw)
  expect(draw).toHaveBeenCalledTimes(2)
})
