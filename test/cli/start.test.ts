import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { BIN, run, taskdeck } from '../support/command.js'
import { fixturePath } from '../support/fixtures.js'
import { test } from '../support/host.js'

const TASKS = ['tasks', fixturePath('formats/claude-stream.jsonl'), '--json']
const TELL_OF_BYTECODE = `
  const vm = require('node:vm')
  vm.Script = class extends vm.Script {
    constructor(...args) {
      super(...args)
      console.error(this.cachedDataRejected === false ? 'taken' : 'compiled')
    }
  }`

function runTelling(sandbox, bin) {
  sandbox.write('tell.cjs', TELL_OF_BYTECODE)
  const args = ['--require', join(sandbox.home, 'tell.cjs'), bin, ...TASKS]
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', env: {} })
  return { stdout, scripts: [...new Set(stderr.trim().split('\n'))] }
}

test('the command runs from the bytecode of the build, and the same without it', ({ sandbox }) => {
  const copy = join(sandbox.makeFolder('copy'), 'out', 'main')
  cpSync(dirname(BIN), copy, { recursive: true })
  const { stdout, scripts } = runTelling(sandbox, BIN)
  expect([JSON.parse(stdout).lists.length, scripts]).toEqual([1, ['taken']])
  expect(runTelling(sandbox, join(copy, 'cli.cjs'))).toEqual({ stdout, scripts: ['compiled'] })
})

test('a list that is longer than a pipe holds is printed whole', async ({ sandbox }) => {
  const todos = Array.from({ length: 5_000 }, (_, n) => ({ content: `${n} ${'é'.repeat(100)}`, status: 'pending' }))
  sandbox.write('list.json', JSON.stringify(todos))
  const args = ['tasks', join(sandbox.home, 'list.json'), '--json']
  const { stdout } = taskdeck(args, { maxBuffer: 1e8 })
  expect(JSON.parse(stdout).lists[0].tasks).toHaveLength(5_000)
  // Node stops a pipe from blocking as soon as it makes a stream of it.
  const unblocked = await run(process.execPath, ['--import', 'data:text/javascript,process.stdout', BIN, ...args], {
    env: {},
  })
  expect(unblocked.stdout === stdout).toBe(true)
})
