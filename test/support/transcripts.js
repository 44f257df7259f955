// Builds transcripts by hand: records with ids, each the child of the one before it.
import { randomUUID } from 'node:crypto'
import { jsonLines } from './streams.js'

export const typed = (content, more) => ({ type: 'user', message: { role: 'user', content }, ...more })
export const answered = (text) => ({
  type: 'assistant',
  message: { role: 'assistant', content: [{ type: 'text', text }], stop_reason: 'end_turn' },
})
export const command = (name, args = '') =>
  typed(`<command-name>${name}</command-name>\n<command-args>${args}</command-args>`)

/** A record's own `uuid`, `parentUuid` and `cwd` stand. They are a second apart. */
export function chain(records, { sessionId = 's', cwd = '/garden', from = 1e9 } = {}) {
  let parentUuid = null
  return records.flat(2).map(({ tool_use_result: toolUseResult, ...record }, index) => {
    if (record.type === 'last-prompt' || record.type === 'summary') return { sessionId, ...record }
    const timestamp = new Date((from + index) * 1000).toISOString()
    const linked = { parentUuid, uuid: `${sessionId}-${index}`, cwd, sessionId, timestamp, toolUseResult, ...record }
    parentUuid = linked.uuid
    return linked
  })
}

export const projectOf = (folder) => `claude-config/projects/${folder.replace(/[^a-zA-Z0-9]/g, '-')}`

/** Writes a session's transcript, by default where Claude Code would. Returns its id. */
export function writeSession(
  sandbox,
  records,
  { sessionId = randomUUID(), cwd = sandbox.project, under = cwd, from } = {},
) {
  sandbox.write(`${projectOf(under)}/${sessionId}.jsonl`, jsonLines(chain(records, { sessionId, cwd, from })))
  return sessionId
}
