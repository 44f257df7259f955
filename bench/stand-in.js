#!/usr/bin/env node
// Prints as Claude Code does, at a set rate. Twenty real ones would measure themselves, not the app.
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { LARGE, STREAMED_REPLY } from './large-messages.js'
import { Records } from './records.js'

const args = process.argv.slice(2)
if (args[0] === '--version') console.log('2.1.358 (Claude Code)')
else if (args[0] === '--help') console.log('--input-format --output-format --verbose --session-id --resume')
else await obey(args[args.findIndex((arg) => arg === '--session-id' || arg === '--resume') + 1])

/** A prompt is `{ work, perSecond }` to go on for good, `{ work, count }` to print that much at once, or `{ large }`. */
async function obey(session_id) {
  const records = new Records({ session_id })
  const print = (...some) => process.stdout.write(some.map((record) => `${JSON.stringify(record)}\n`).join(''))
  const todos = (step) =>
    Array.from({ length: 8 }, (_, n) => ({ content: `Step ${n}`, status: n === step % 8 ? 'in_progress' : 'pending' }))
  let paragraphs = 0
  const WORK = {
    stamps: () => [records.say(`stamp-${performance.timeOrigin + performance.now()}!`)],
    tools: (n) => (n % 10 === 0 ? records.tool('TodoWrite', { todos: todos(n / 10) }, 'Written') : records.read(2_000)),
    mixed: (n) => [
      records.say(`Line ${n}, with **some** \`marks\` in it.`),
      ...WORK.tools(n),
      records.say('And a line more.'),
    ],
    paragraph: () => [records.say(`Paragraph ${++paragraphs}. ${'It goes on for some lines. '.repeat(30)}`)],
    entries: (n) => (n % 2 ? [records.say(`Line ${n}`)] : records.read(100)),
  }

  /** About 8 KB a second, which is faster than any model writes. */
  async function stream(text) {
    for (let at = 0; at < text.length; at += 80) {
      const delta = { type: 'text_delta', text: text.slice(at, at + 80) }
      print({ type: 'stream_event', session_id, event: { type: 'content_block_delta', delta } })
      await delay(10)
    }
    print(records.say(text))
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const { type, message } = JSON.parse(line)
    if (type !== 'user') continue
    const { work, perSecond, count, large } = JSON.parse(message.content)
    print({ type: 'system', subtype: 'init', session_id, tools: ['TodoWrite'] })
    if (large === 'stream') await stream(STREAMED_REPLY)
    else if (large) print(...LARGE[large](records))
    let step = 0
    if (perSecond) setInterval(() => print(...WORK[work](step++)), 1000 / perSecond)
    for (; step < count; step++) print(...WORK[work](step))
    if (count) print({ type: 'result', subtype: 'success' })
  }
  process.exit()
}
