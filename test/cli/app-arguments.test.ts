import { expect, test } from 'vitest'
import { userArguments } from '../../src/cli/app-arguments'

test.each([
  ['electron . demo', ['demo']],
  ['electron --no-sandbox --inspect=0 . src --todos', ['src', '--todos']],
  ['electron . src --no-sandbox --disable-gpu', ['src']],
  ['electron . --prompt --no-sandbox', ['--prompt', '--no-sandbox']],
])('%s', (commandLine, args) => expect(userArguments(commandLine.split(' '), false)).toEqual(args))
