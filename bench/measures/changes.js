// How the Changes view takes a large change. The real Claude Code makes it, since its hooks bring the checkpoints.
import { setTimeout as delay } from 'node:timers/promises'
import { createSandbox } from '../../test/support/sandbox.js'
import { call, say } from '../../test/support/scripted-model.js'
import { begin, complete, create } from '../../test/support/task-calls.js'
import { windowEnv } from '../../test/support/window.js'
import { keyToPaint, launch, percentile } from '../app.js'

const FILES = 500
/** Each has this many lines removed and as many added, in runs of five between ten that stay. */
const CHANGED_LINES = 50
const FRAME_MS = 1000 / 60
/** As fast as a wheel that is spun: 3,600 pixels a second. */
const SCROLL_PX = 60
const FRAMES = 600

const source = (file) =>
  Array.from({ length: CHANGED_LINES * 3 }, (_, n) => {
    const name = n % 15 < 5 ? 'oldTotal' : 'total'
    return `export const part${n} = ${name}(items.filter(({ price }) => price > ${file}), 'line ${n}')\n`
  }).join('')

/** Runs in the page, and gives the time between each frame and the next. */
async function scroll({ frames, pixels }) {
  const diff = document.getElementById('changes-diff')
  const times = []
  for (let frame = 0; frame <= frames; frame++) {
    times.push(await new Promise(requestAnimationFrame))
    diff.scrollTop += pixels
  }
  return times.slice(1).map((time, index) => time - times[index])
}

export async function* changes() {
  const sandbox = await createSandbox()
  for (let file = 0; file < FILES; file++) sandbox.write(`project/src/part-${file}.ts`, source(file))
  sandbox.write('claude-config/settings.json', { permissions: { allow: ['Bash'] } })
  sandbox.commitProject()
  const rename = call('Bash', { command: 'sed -i s/oldTotal/newTotal/ src/*.ts' })
  sandbox.model.on('job', create('Rename'), begin(1), rename, complete(1), say('Renamed.'))
  const app = await launch(windowEnv(sandbox))
  try {
    const { page } = app
    const options = { folder: sandbox.project, taskTools: 'tasks', askForList: false }
    await app.ask({ type: 'start', kind: 'conversation', options, prompt: 'job' })
    await page.getByRole('button', { name: '500 files +25,000 −25,000' }).first().waitFor()
    await page.getByRole('log').getByText('Renamed.').first().waitFor()
    await app.settled()

    await page.keyboard.press('Control+t')
    const times = []
    for (let run = 0; run < 5; run++) {
      await page.keyboard.press('1')
      await delay(300)
      times.push(await keyToPaint(app, '5', '.diff-line'))
    }
    const name = 'Changes on 500 files and 50,000 changed lines'
    yield { name: `${name}: key → first lines painted, slowest of 5`, unit: 'ms', value: Math.max(...times), max: 200 }

    await app.settled()
    const gaps = await page.evaluate(scroll, { frames: FRAMES, pixels: SCROLL_PX })
    // A frame is on time or a whole frame late, so the limit lies between the two.
    yield {
      name: `${name}: frame to frame while scrolling, p95`,
      unit: 'ms',
      value: percentile(gaps, 0.95),
      max: 1.5 * FRAME_MS,
    }
  } finally {
    await app.close()
    await sandbox.dispose()
  }
}
