import { expect, test } from 'vitest'
import { attribute } from '../../src/core/changes/attribution.ts'
import { condense } from '../../src/core/changes/condensing.ts'
import { emptyLedger } from '../../src/core/changes/ledger.ts'

/** A turn for each of these tasks, in which it changes a file. Only the last turn of a task completes it. */
function ledgerOf(tasks) {
  const ledger = emptyLedger()
  for (const [turn, task] of tasks.entries()) {
    const at = turn * 10
    const move = (kind, id, time, fields) => ({ kind, id, at: time, taken: [], dropped: [], completed: [], ...fields })
    const closed = tasks[turn + 1] === task ? [] : [task]
    ledger.notes.push(
      move('turn', `turn ${turn}`, at + 1, { taken: tasks[turn - 1] === task ? [] : [task] }),
      { kind: 'command', id: `work ${turn}`, at: at + 2, endedAt: at + 3, text: 'make' },
      move('move', `move ${turn}`, at + 4, { dropped: closed, completed: closed }),
    )
    ledger.spans.push({ from: { at }, to: { at: at + 5 }, steps: [{ path: `${turn}.txt` }] })
  }
  return ledger
}

test('a condensed ledger keeps the owners of what is left, and says which tasks have lost work', () => {
  const ledger = ledgerOf(['a', 'a', 'b', 'b', 'b', 'c'])
  condense(ledger, 12)
  const { steps, works } = attribute(ledger.notes, ledger.spans, { root: '/', start: '/' })
  expect(steps.map(({ step, owners }) => `${step.path} ${owners}`)).toEqual(['3.txt b', '4.txt b', '5.txt c'])
  expect(works.flatMap(({ isCovered, owners }) => (isCovered ? [] : owners))).toEqual(['a', 'b'])
  expect(ledger.notes).toHaveLength(12)
})
