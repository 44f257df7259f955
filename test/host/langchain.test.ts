// The real package, with the scripted model, in every way that it can stream.
import { ChatAnthropic } from '@langchain/anthropic'
import { createAgent, todoListMiddleware, tool } from 'langchain'
import { expect } from 'vitest'
import { z } from 'zod'
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { report } from '../../src/core/tasks/report.ts'
import { test } from '../support/host.js'
import { call, say } from '../support/scripted-model.js'
import { describeList } from '../support/shared.js'
import { todoItems } from '../support/task-calls.js'

const write = (...lines) => call('write_todos', { todos: todoItems(...lines) })
const ask = (content) => ({ messages: [{ role: 'user', content }] })
const MODES = [['values'], ['updates'], ['messages'], ['updates', 'messages']]

test.for(MODES.flatMap((modes) => [`${modes} as lines`, `${modes} as events`]))('%s', async (how, { model }) => {
  model.on('outer job', [say('Planning'), write('> Pack', '- Walk')], call('task', {}), write('x Pack', '> Walk'))
  model.on('inner job', [say('Helping'), write('x Fold')])
  const chat = new ChatAnthropic({ model: 'claude-sonnet-4-5', apiKey: 'dummy', anthropicApiUrl: model.url })
  const agentWith = (...tools) => createAgent({ model: chat, tools, middleware: [todoListMiddleware()] })
  const delegate = (_, config) =>
    agentWith()
      .invoke(ask('inner job'), config)
      .then(() => 'Helped')
  const agent = agentWith(tool(delegate, { name: 'task', description: 'Delegates', schema: z.object({}) }))

  const [modes, , framing] = how.split(' ')
  const streamMode = modes.includes(',') ? modes.split(',') : modes
  const encoding = framing === 'events' ? 'text/event-stream' : undefined
  const output = new LogReader({ folder: '/', now: () => 0 })
  for await (const chunk of await agent.stream(ask('outer job'), { streamMode, subgraphs: true, encoding }))
    output.push(encoding ? chunk : Buffer.from(`${JSON.stringify(chunk)}\n`))
  output.end(0)

  const { lists, warnings } = report(output.contents)
  expect([lists.map(describeList), warnings]).toEqual([
    ['main: Pack done; Walk active', 'Subgraph 1 (tools): Fold done'],
    [],
  ])
  const said = output.fold.log.entries.flatMap(({ text, kind, parentCallId }) =>
    kind === 'text' || kind === 'plain' ? `${parentCallId ? '  ' : ''}${text}` : [],
  )
  expect(said).toEqual(['Planning', '  Helping', '  Done.', 'Done.'])
})
