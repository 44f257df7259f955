// The real package, with the scripted model, in every way that it can stream.
import { ChatAnthropic } from '@langchain/anthropic'
import { Annotation, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph'
import { createAgent, todoListMiddleware, tool } from 'langchain'
import { describe, expect } from 'vitest'
import { z } from 'zod'
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { report } from '../../src/core/tasks/report.ts'
import { test } from '../support/host.js'
import { call, say } from '../support/scripted-model.js'
import { describeList } from '../support/shared.js'
import { todoItems } from '../support/task-calls.js'

const write = (...lines) => call('write_todos', { todos: todoItems(...lines) })
const ask = (content) => ({ messages: [{ role: 'user', content }] })
const MODES = ['values', 'updates', 'messages', 'debug', 'tasks', 'checkpoints']
const MIXED = ['updates,messages', 'updates,debug', 'values,tasks,checkpoints', 'messages,debug']
const THREAD = { configurable: { thread_id: 'one' }, recursionLimit: 100 }
const MAIN = 'main: Pack done; Walk active'

const wrapped = (state) => (agent) =>
  new StateGraph(state)
    .addNode('agent', agent.graph)
    .addEdge(START, 'agent')
    .compile({ checkpointer: new MemorySaver() })
const GRAPHS = {
  'an agent': (agent) => Object.assign(agent, { checkpointer: new MemorySaver() }),
  'a parent with todos': wrapped(Annotation.Root({ ...MessagesAnnotation.spec, todos: Annotation() })),
  'a parent with only messages': wrapped(MessagesAnnotation),
}

/** An agent that delegates as deepagents does: to another agent, from inside a tool. */
function agentOn(model) {
  model.on('outer job', [say('Planning'), write('> Pack', '- Walk')], call('task', {}), write('x Pack', '> Walk'))
  model.on('inner job', [say('Helping'), write('x Fold')])
  const chat = new ChatAnthropic({ model: 'claude-sonnet-4-5', apiKey: 'dummy', anthropicApiUrl: model.url })
  const agentWith = (...tools) => createAgent({ model: chat, tools, middleware: [todoListMiddleware()] })
  const delegate = (_, config) =>
    agentWith()
      .invoke(ask('inner job'), config)
      .then(() => 'Helped')
  return agentWith(tool(delegate, { name: 'task', description: 'Delegates', schema: z.object({}) }))
}

/** `shown` has each different thing that the lists were along the way. */
async function read(chunks) {
  const output = new LogReader({ folder: '/', now: () => 0 })
  const shown = new Set()
  for await (const chunk of chunks) {
    output.push(chunk instanceof Uint8Array ? chunk : Buffer.from(`${JSON.stringify(chunk)}\n`))
    shown.add(report(output.contents).lists.map(describeList).join(' | '))
  }
  output.end(0)
  const said = output.fold.log.entries.flatMap(({ text, kind, parentCallId }) =>
    kind === 'text' || kind === 'plain' ? `${parentCallId ? '  ' : ''}${text}` : [],
  )
  return { shown: [...shown].filter(Boolean), warnings: report(output.contents).warnings, said }
}

const stream = (graph, modes, options) =>
  graph.stream(ask('outer job'), { ...THREAD, streamMode: modes.includes(',') ? modes.split(',') : modes, ...options })

describe.for(Object.keys(GRAPHS))('%s', (name) => {
  const isWrapped = name !== 'an agent'
  const ways = [...MODES, ...MIXED].flatMap((modes) => [
    [modes, 'lines'],
    [modes, 'events'],
  ])

  test.for(ways)('streams %s as %s, with subgraphs', async ([modes, framing], { model }) => {
    const encoding = framing === 'events' ? 'text/event-stream' : undefined
    const [first, inner] = ['main: Pack active; Walk', `Subgraph ${isWrapped ? 2 : 1} (tools): Fold done`]
    const indent = isWrapped ? '  ' : ''
    expect(await read(await stream(GRAPHS[name](agentOn(model)), modes, { subgraphs: true, encoding }))).toEqual({
      shown: [first, `${first} | ${inner}`, `${MAIN} | ${inner}`],
      warnings: [],
      said: [`${indent}Planning`, '  Helping', '  Done.', `${indent}Done.`],
    })
  })

  test.for(['debug', 'tasks', 'checkpoints', 'updates,debug'])(
    'streams %s without subgraphs',
    async (modes, { model }) => {
      const { shown, ...rest } = await read(await stream(GRAPHS[name](agentOn(model)), modes))
      expect([shown.at(-1), rest]).toEqual([MAIN, { warnings: [], said: ['Planning', 'Done.'] }])
    },
  )
})

test("a thread's history, which comes newest first, gives its newest list", async ({ model }) => {
  const agent = GRAPHS['an agent'](agentOn(model))
  await agent.invoke(ask('outer job'), THREAD)
  expect((await read(agent.graph.getStateHistory(THREAD))).shown).toEqual([MAIN])
})
