import { render } from '@testing-library/react'
import { expect, test } from 'vitest'
import { PhaseNote } from '../../src/renderer/tasks/PhaseNote'
import '../support/render.js'

const PHASE = { name: 'Phase 2', chunk: '2B', status: 'in_progress', completed: 2, total: 5 }
const FLAW = 'line 12: not valid JSON (a trailing comma), read anyway'

test.each([
  [PHASE, /^2\/5 Phase 2 · 2B \(.*\)$/],
  [{ ...PHASE, total: 0, isTotalUnknown: true }, /^2 complete, total unknown Phase 2 · 2B/],
  [{ ...PHASE, warnings: [FLAW] }, `In .claude/progress.json, ${FLAW}.`],
  [{ trouble: 'line 3: not valid JSON (a missing comma)' }, 'is not shown: line 3: not valid JSON (a missing comma).'],
])('the note on %j reads %s', (phase, text) => {
  expect(render(<PhaseNote phase={phase} />).container.textContent).toMatch(text)
})
