import { renameSync } from 'node:fs'
import { join } from 'node:path'

const FILTER = `const { existsSync, readFileSync, rmSync } = require('node:fs')
const [added, results, program, ...args] = process.argv.slice(2)
const ssh = require('node:child_process').spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] })
const types = {}
process.stdin.pipe(ssh.stdin)
process.stdin.on('data', (bytes) => {
  for (const [, id, type] of String(bytes).matchAll(/{"id":(\\d+),"request":{"type":"([\\w-]+)"/g)) types[id] = type
})
require('node:readline').createInterface(ssh.stdout).on('line', (line) => {
  const [, id] = /^{"id":(\\d+),"reply"/.exec(line) ?? []
  const result = JSON.parse(readFileSync(results))[types[id]]
  console.log(result === undefined ? line : JSON.stringify({ id: Number(id), reply: { result } }))
})
setInterval(() => {
  if (!existsSync(added)) return
  console.log(readFileSync(added, 'utf8'))
  rmSync(added)
}, 20)
ssh.on('close', (status) => process.exit(status))`

/** Puts a filter behind the sandbox's ssh, which makes the far host seem to send what it never would. */
export function faultyRelay(sandbox) {
  const at = (name) => join(sandbox.home, name)
  const put = (name, value) => {
    sandbox.write('next.json', value)
    renameSync(at('next.json'), at(name))
  }
  sandbox.write('filter.cjs', FILTER)
  put('results.json', {})
  sandbox.env.TASKDECK_SSH = `node ${['filter.cjs', 'added.json', 'results.json'].map(at).join(' ')} ${sandbox.env.TASKDECK_SSH}`
  return {
    sendChanges: (...changes) => put('added.json', { type: 'changes', batch: { changes } }),
    /** By the type of the request. */
    giveResults: (results) => put('results.json', results),
  }
}
