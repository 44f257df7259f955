// The least that must work on every system, so it uses no shell and no /proc.
import { expect } from 'vitest'
import { say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

test.for([[[]], [['--terminal']]])(
  'an agent started with %j shows its list',
  async ([flags], { openAgent, model, sandbox }) => {
    sandbox.prepareTerminal()
    model.on('job', create('One'), create('Two'), begin(1), complete(1), say('Half way'))
    const deck = await openAgent('job', ...flags)
    await deck.main.getByText('Half way').waitFor()
    await deck.press('Control+t')
    await expect.poll(deck.taskNames).toEqual(['One, done', 'Two, pending'])
  },
)
