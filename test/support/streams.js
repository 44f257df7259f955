// Builds stream logs by hand, for cases that the real CLI cannot be made to produce on demand.
import { LogReader } from '../../src/core/agent/log-reader.ts'
import { report } from '../../src/core/tasks/report.ts'
import { todoItems } from './task-calls.js'

let calls = 0

export const init = (session_id = 's1') => ({ type: 'system', subtype: 'init', session_id, tools: ['TaskCreate'] })
export const turnEnd = () => ({ type: 'result', subtype: 'success', is_error: false })

/** A call and its result. `extra` goes on both records. */
export function tool(name, input, { data, text = '', isError = false, id = `call-${++calls}`, ...extra } = {}) {
  const result = { type: 'tool_result', tool_use_id: id, content: text, is_error: isError }
  return [
    { type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] }, ...extra },
    { type: 'user', message: { content: [result] }, tool_use_result: data, ...extra },
  ]
}

export const wrote = (...lines) => tool('TodoWrite', { todos: todoItems(...lines) })
export const made = (id, subject, more) =>
  tool('TaskCreate', { subject, ...more }, { data: { task: { id: `${id}`, subject } } })
export const changed = (id, fields) => tool('TaskUpdate', { taskId: `${id}`, ...fields }, { data: { success: true } })
export const at = (seconds, records) =>
  [records].flat().map((record) => ({ ...record, timestamp: new Date(seconds * 1000).toISOString() }))

export const jsonLines = (...records) =>
  records
    .flat(2)
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('')

function readChunks(chunks) {
  const reader = new LogReader({ onlyLists: true })
  for (const chunk of chunks) reader.push(chunk)
  reader.finish()
  if (reader.refusal) throw new Error(reader.refusal)
  return reader.contents
}

export const listsIn = (...records) => readChunks([Buffer.from(jsonLines(...records))]).lists

export function reportOf(...chunks) {
  return JSON.parse(JSON.stringify(report(readChunks(chunks.map((chunk) => Buffer.from(chunk))))))
}

/** Cuts bytes at the given places, which may be in any order and of any size. */
export function cut(bytes, places) {
  const ends = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]
  return ends.slice(1).map((end, index) => bytes.subarray(ends[index], end))
}
