import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { betweenKeys, endTyping, noteTyping } from '../../src/renderer/state/between-keys.ts'
import { ask } from '../../src/renderer/state/host.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => {
  endTyping()
  vi.runAllTimers().useRealTimers()
})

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

test('what is slow to draw is drawn less often while the person types, but within a second', async () => {
  const draw = vi.fn(() => vi.advanceTimersByTime(100))
  async function type(keys) {
    for (let key = 0; key < keys; key++) {
      noteTyping()
      betweenKeys(draw)
      await vi.advanceTimersByTimeAsync(100)
    }
  }
  await type(8)
  expect(draw).toHaveBeenCalledTimes(1)
  await type(3)
  expect(draw.mock.calls.length).toBeGreaterThan(8)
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
