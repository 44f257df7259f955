import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { BIN } from './command.js'

/** A real client of a real `taskdeck mcp`. */
export async function connectMcp(sandbox, env, program = { command: process.execPath, args: [BIN, 'mcp'] }) {
  const client = new Client({ name: 'test-client', version: '1.0.0' })
  const server = { ...program, env: { ...sandbox.env, ...env }, stderr: 'ignore' }
  await client.connect(new StdioClientTransport(server))
  sandbox.beforeDispose(() => client.close())
  const call = async (name, input) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input })
    return { text: content[0].text, isError }
  }
  return {
    client,
    write: (session_id, todos) => call('todo_write', { session_id, todos }),
    read: async (session_id) => JSON.parse((await call('todo_read', { session_id })).text),
  }
}
