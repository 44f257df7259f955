import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Neighbours } from '../../src/host/changes/neighbours'

vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }))
beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** Gives when each checkpoint began. An agent is its name and how long its checkpoint takes. */
async function begun(...agents) {
  const [neighbours, times, start] = [new Neighbours(), [], performance.now()]
  for (const agent of agents) {
    neighbours.takeLate(agent, () => {
      times.push(`${agent.name} ${performance.now() - start}`)
      return new Promise((resolve) => setTimeout(resolve, agent.ms))
    })
  }
  await vi.runAllTimersAsync()
  return times
}

const [a, b, stuck] = [
  { name: 'a', ms: 20 },
  { name: 'b', ms: 20 },
  { name: 'stuck', ms: 60_000 },
]

test('a flood of late checkpoints becomes one for each agent, with pauses between them', async () => {
  expect(await begun(a, b, a, b, a)).toEqual(['a 0', 'b 100'])
})

test('a checkpoint that hangs holds up the next for a second', async () => {
  expect(await begun(stuck, a)).toEqual(['stuck 0', 'a 1000'])
})
