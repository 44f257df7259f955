import { expect, test } from 'vitest'
import { clip, formatDuration, oneLine, pathWithin } from '../../src/core/text'

test.each([
  ['\x1b[31mred\x1b[0m', 'red'],
  ['\x1b]0;title\x07text', 'text'],
  ['two\r\nlines\u2028here', 'two lines here'],
  ['a\x9b2Jb\x00c\u202ed', 'a 2Jb c d'],
])('oneLine(%j)', (text, safe) => expect(oneLine(text)).toBe(safe))

test.each([
  [999, '0:00'],
  [185_000, '3:05'],
  [3_785_000, '1:03:05'],
])('formatDuration(%d)', (milliseconds, text) => expect(formatDuration(milliseconds)).toBe(text))

test('clip never cuts a character in half', () => expect(clip('a🧪🧪', 3)).toBe('a…'))

test('pathWithin shortens only what lies inside the folder', () => {
  expect(pathWithin('/code/api', '/code/api/src/a.ts')).toBe('src/a.ts')
  expect(pathWithin('/code/api', '/code/api-v2/a.ts')).toBe('/code/api-v2/a.ts')
})
