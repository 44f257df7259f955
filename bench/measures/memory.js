import { setTimeout as delay } from 'node:timers/promises'
import { BARE, launch, median, startAgent } from '../app.js'
import { createRepository } from '../repository.js'
import { inNewWorld } from '../world.js'

async function typicalMb(app, seconds) {
  const samples = []
  for (let sample = 0; sample < seconds / 5; sample++) samples.push(await delay(5_000).then(app.memoryMb))
  return median(samples)
}

/** Each agent makes a tool call a second, in a repository. The first minute is left out, for the heaps to find their size. */
async function* busyTabs(world, { isQuick }) {
  const bare = await launch(world.newEnv(), { entry: BARE })
  const baseline = await typicalMb(bare, 10).finally(bare.close)
  const { root } = await createRepository(world.home, 1_000)
  const app = await launch(world.newEnv())
  world.atEnd(app.closeWindow)
  for (let agent = 0; agent < 10; agent++) await startAgent(app, root, { work: 'tools', perSecond: 1 })
  const minutes = []
  for (let minute = 0; minute <= (isQuick ? 1 : 10); minute++) minutes.push(await typicalMb(app, 60))
  yield {
    name: 'Memory, ten busy tabs',
    unit: 'MB',
    value: minutes.at(-1),
    baseline,
    against: 'a bare window',
    limit: 1.5,
  }
  if (!isQuick)
    yield {
      name: 'Memory after ten minutes',
      unit: 'MB',
      value: minutes.at(-1),
      baseline: minutes[1],
      against: 'after one',
      limit: 1.05,
    }
}

export const memory = (options) => inNewWorld(busyTabs, options)
