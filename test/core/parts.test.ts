import fc from 'fast-check'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { expect, test } from 'vitest'
import { countIn, proposedDiff, unpacked } from '../../src/core/log/diffs.ts'
import { markdownParts } from '../../src/core/log/parts.ts'
import { plainParts } from '../../src/core/log/plain-parts.ts'
import { withColoursOnly } from '../../src/core/text.ts'

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')
const PIECES = [
  '\n',
  '\n\n',
  '```js\n',
  '```\n',
  '| a | b |\n',
  '| - | - |\n',
  '- item\n',
  '  ',
  'word ',
  '😀',
  '[x]: y\n',
]
const anyText = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(1, 1, 1, 70, 2_000)), { maxLength: 25 })
  .map((runs) => runs.map(([piece, count]) => piece.repeat(count)).join(''))
const seeded = { seed: 16, numRuns: 150 }

test('plain parts are small, cut no character in two, and give the text back', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const parts = plainParts(text)
      expect(parts.join('')).toBe(text)
      expect(parts.filter((part) => part.length > 2_000 || !part.isWellFormed())).toEqual([])
    }),
    seeded,
  )
})

test('Markdown parts are small, and lose no word', () => {
  const words = (text) => text.match(/word|item|😀/gu)?.length ?? 0
  fc.assert(
    fc.property(anyText, (text) => {
      const sources = markdownParts(text).map(({ source }) => source)
      expect(words(sources.join('\n'))).toBeGreaterThanOrEqual(words(text))
      expect(Math.max(0, ...sources.map(({ length }) => length))).toBeLessThan(6_000)
    }),
    seeded,
  )
})

test('a reply that grows keeps its earlier parts, so they are not parsed again', () => {
  const text = lines(400, (n) => `Paragraph ${n} of the reply.\n`)
  const [early, late] = [text.slice(0, 6_000), text].map((some) => markdownParts(some).map(({ source }) => source))
  expect(early.length).toBeGreaterThan(3)
  expect(late.slice(0, early.length - 1)).toEqual(early.slice(0, -1))
})

test('code that is cut is opened again, a table gets its head again, and a list is not cut at a blank line', () => {
  const code = lines(100, (n) => (n % 2 ? '' : `# step ${n}`))
  const item = `- One\n\n${lines(9, () => `  ${'more '.repeat(30)}\n`)}`
  const parts = markdownParts(`${item}\n~~~sh\n${code}\n~~~\n\n| A |\n| - |\n${lines(60, (n) => `| ${n} |`)}`)
  expect(parts.map(({ source }) => source.split('\n', 1)[0])).toEqual([
    '- One',
    '~~~sh',
    '~~~sh',
    '~~~sh',
    '| A |',
    '| A |',
  ])
  expect(parts.map(({ isContinued }) => isContinued)).toEqual([false, false, true, true, false, true])
  expect(parts[2].wholeCode.join('\n')).toBe(code)
})

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)]
const parse = (source) => nodesIn(unified().use(remarkParse).parse(source))
const prefixed = (prefix, text) => text.replace(/^/gm, prefix)
const python = (count) =>
  `\`\`\`py\n${lines(count, (n) => (n % 2 ? `    return __x${n}__ * 2` : `def f${n}():`))}\n\`\`\``
const BLOCKS = [
  (count) => lines(count, (n) => `1. Step **${n}**`),
  (count) => `- Top\n${lines(count, (n) => `    - under *${n}*`)}`,
  (count) => `1. Run this:\n\n${prefixed('   ', python(count))}\n\n   Then rest.\n2. Next`,
  (count) => `- Top\n  - Under\n\n${prefixed('    ', python(count))}\n\n  - After`,
  (count) => `- ${prefixed('  ', python(count)).trimStart()}\n- After`,
  (count) => prefixed('> ', python(count)),
  (count) => `\`\`\`md\n${prefixed('    ', python(count))}\n\`\`\``,
  (count) => lines(count, (n) => `Line ${n} of a paragraph.`),
]

test('wherever the cuts fall, code stays the same code, and prose the same prose', () => {
  const textOf = (nodes, type) => nodes.flatMap((node) => (node.type === type ? node.value.split('\n') : []))
  const block = fc
    .tuple(fc.constantFrom(...BLOCKS), fc.integer({ min: 1, max: 60 }))
    .map(([make, count]) => make(count))
  fc.assert(
    fc.property(fc.array(block, { minLength: 1, maxLength: 4 }), (blocks) => {
      const text = blocks.join('\n\nBetween.\n\n')
      const [whole, cut] = [parse(text), markdownParts(text).flatMap(({ source }) => parse(source))]
      for (const type of ['code', 'text']) expect(textOf(cut, type)).toEqual(textOf(whole, type))
    }),
    { ...seeded, numRuns: 80 },
  )
})

test('a list that is cut counts on', () => {
  const starts = markdownParts(lines(50, (n) => `1. Step ${n}`)).map(({ source }) => parse(source)[1].start)
  expect(starts).toEqual([1, 21, 41])
})

test('a long diff is sent in runs, and has the same lines', () => {
  const content = lines(5_000, (n) => (n % 7 ? `line ${n}` : ''))
  const diff = proposedDiff('Write', { content }, 'absent')
  expect([diff.length, countIn(diff, 'added'), countIn(diff, 'removed')]).toEqual([100, 5_000, 0])
  expect(unpacked(diff).map(({ text }) => text)).toEqual(content.split('\n'))
})

test('output keeps its colours, and no other escape code', () => {
  const printed = '\x1b]0;title\x07\x1b[2K\x1b[31mred\x1b[0m\r\n10%\r100%\n'
  expect(withColoursOnly(printed)).toBe('\x1b[31mred\x1b[0m\n100%\n')
})
