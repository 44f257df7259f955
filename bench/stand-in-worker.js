#!/usr/bin/env node
// Stands in for Claude Code in a run. As a worker it takes as long as its task's title says, writes a file and reports.
import { appendFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { asLines, Records } from './records.js'

const SERVERS = [{ name: 'taskdeck', status: 'connected' }]

const args = process.argv.slice(2)
if (args[0] === '--version') console.log('2.1.358 (Claude Code)')
else if (args[0] === '--help')
  console.log('--input-format --output-format --verbose --session-id --resume --mcp-config')
else await obey(args[args.findIndex((arg) => arg === '--session-id' || arg === '--resume') + 1])

async function obey(session_id) {
  const records = new Records({ session_id })
  const print = (...some) => process.stdout.write(asLines(some))

  async function work(id, seconds) {
    const stamp = (event, at) => appendFileSync(process.env.BENCH_STAMPS, `${id} ${event} ${at}\n`)
    stamp('started', performance.timeOrigin)
    await delay(seconds * 1000)
    writeFileSync(`task-${id}.txt`, `The work of task ${id}\n`)
    stamp('reported', Date.now())
    print(...records.tool('mcp__taskdeck__task_done', { summary: `Did task ${id}.` }, 'Reported.'))
  }

  async function takeTurn(text) {
    const [, id, seconds] = /^Task #(\d+): Work for ([\d.]+) s/.exec(text) ?? []
    print({ type: 'system', subtype: 'init', session_id, tools: ['TaskCreate'], mcp_servers: SERVERS })
    if (id) await work(id, seconds)
    print(records.say('Done.'), { type: 'result', subtype: 'success' })
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const { type, message, request_id, request } = JSON.parse(line)
    if (type === 'user') void takeTurn(message.content)
    if (type !== 'control_request') continue
    const response = request.subtype === 'mcp_status' ? { mcpServers: SERVERS } : {}
    print({ type: 'control_response', response: { subtype: 'success', request_id, response } })
  }
  process.exit()
}
