import { expect, test } from 'vitest'
import { AgentFold } from '../../src/core/agent/fold'
import { readEvents } from '../../src/core/formats/claude/read-events'
import { boardIn, SessionTasks } from '../../src/core/formats/claude/session-tasks'
import { at, tool, wrote } from '../support/streams.js'

const prompt = (content) => ({ type: 'user', message: { content } })
const BEGUN = [at(0, prompt('Go')), at(10, wrote('> Dig'))]

async function replayed(memory, ...records) {
  const stored = memory && JSON.parse(JSON.stringify(memory))
  const fold = new AgentFold({ board: stored && boardIn(stored) })
  const tasks = new SessionTasks(fold, stored)
  tasks.enter('s1', 0)
  const messages = records.flat(2).flatMap((record) => readEvents({ ...record, sessionId: 's1' }))
  await tasks.replay(async () => messages.forEach((message) => tasks.read(message, message.writtenAt)))
  return tasks
}
const secondsIn = ({ lists }) => lists.map(({ tasks }) => tasks[0].workedMs / 1000)

test('the time between a kill and a resume is no work', async () => {
  const [call, patch] = tool('Bash', {}, { isError: true })
  const resumed = [
    at(9_000, { ...patch, toolUseResult: '[Tool call interrupted: the session ended]' }),
    at(9_000, prompt('On')),
  ]
  expect(secondsIn(await replayed(undefined, BEGUN, at(15, call), resumed, at(9_002, wrote('x Dig'))))).toEqual([7])
})

test('a watched task goes on counting while we are not looking', async () => {
  const memory = (await replayed(undefined, BEGUN)).memory(12_000, true)
  expect(secondsIn(await replayed(memory, BEGUN, at(60, wrote('x Dig'))))).toEqual([50])
})

test('our own agent stops counting when we quit, and nothing is counted twice', async () => {
  const memory = (await replayed(undefined, BEGUN)).memory(12_000, false)
  expect(secondsIn(await replayed(memory, BEGUN, at(500, prompt('On')), at(503, wrote('x Dig'))))).toEqual([5])
})

test('who began a task is kept, even if the folder has not been read again since the call', async () => {
  const tasks = await replayed(undefined)
  const listed = { id: '1', content: 'Dig', status: 'in_progress', blockedBy: [] }
  tasks.readFolder({ key: 's1', scope: 'session' }, { tasks: [listed], hasHighWaterMark: false }, 0, true)
  tasks.onTaskCall = () => {}
  const data = { success: true, taskId: '1', statusChange: { from: 'pending', to: 'in_progress' } }
  for (const record of [at(5, tool('TaskUpdate', { taskId: '1', status: 'in_progress' }, { data }))].flat())
    for (const event of readEvents({ ...record, sessionId: 's1' })) tasks.read(event, event.writtenAt)
  expect(tasks.lists[0].tasks[0].claim).toBeUndefined()
  expect(tasks.memory(6_000, true).lists[0].tasks[0].claim).toMatchObject({ sessionId: 's1' })
})
