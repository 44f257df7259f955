import { expect, test } from 'vitest'
import { matcherFor } from '../../src/core/log/matches'

test.for([
  ['So 2**8 is 256.', '2**8', 1],
  ['So 2**8 is 256.', '28 is', 0],
  ['An *odd* snake\\_case &amp; more', 'odd snake_case & more', 1],
  ['[docs](https://example.com/docs) and `docs`', 'DOCS', 2],
  ['- one\n- two', 'onetwo', 0],
  ['```\nf(**kwargs)\n```', '(**k', 1],
])('in %j, %j is found %i times, as on screen', ([text, wanted, count]) => {
  expect([...matcherFor(wanted, expect.unreachable)({ id: 0, kind: 'text', text })].flat()).toHaveLength(count)
})
