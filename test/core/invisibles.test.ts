import fc from 'fast-check'
import { expect, test } from 'vitest'
import { targetOf } from '../../src/core/log/tool-summary'
import { isolated, withMarks } from '../../src/core/invisibles'

test.for([
  ['touch report\u202etxt.hs', 'touch report<U+202E>txt.hs'],
  ['rm\u00a0-rf a\u200bb\u3164\u2800', 'rm<U+00A0>-rf a<U+200B>b<U+3164><U+2800>'],
  ['echo ok\rrm x\x1b[2K', 'echo ok<U+000D>rm x<U+001B>[2K'],
  ['a\u{e0041}\ufe0f\u200d\ud800', 'a<U+E0041><U+FE0F><U+200D><U+D800>'],
])('%j is marked', ([text, marked]) => {
  expect(withMarks(text)).toBe(marked)
  expect(targetOf('Bash', { command: text }, '')).toBe(marked)
})

test.for(['a b\tc\nd', 'שלום עולם', 'مرحبا بالعالم', 'café 界', '❤️ 👩🏽‍💻 🏳️‍🌈'])('%j is left alone', (text) => {
  expect(withMarks(text)).toBe(text)
})

test('no direction control survives marking or isolating', () => {
  const piece = fc.constantFrom(...'a א\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069')
  const holds = (text) => {
    expect(withMarks(text)).not.toMatch(/\p{Cf}/u)
    expect(isolated(text)).toMatch(/^(\u2068[a א]+\u2069|[a ]*)$/)
  }
  fc.assert(fc.property(fc.string({ unit: piece }), holds), { seed: 1 })
})
