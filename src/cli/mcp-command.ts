// `taskdeck mcp`: a todo server for any MCP client.
import { basename } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'
import { version } from '../../package.json'
import { asId } from '../core/json'
import {
  checkTodos,
  isUnfinished,
  PRIORITIES,
  SERVER_NAME,
  STATUSES,
  TASK_DONE,
  writeReply,
} from '../core/tasks/mcp-todos'
import { TREE_VARIABLE } from '../host/system/environment'
import { whyFileFailed } from '../host/system/file-errors'
import { TodoStore } from '../host/storage/todo-store'
import { startTicksOf } from '../host/system/processes'
import { dataFolderOf } from '../host/storage/data-folder'

const MAX_LIST_ID = 200

const WRITE_DESCRIPTION =
  'Replaces a todo list, so that the user can follow your progress. Send the whole list each time; an empty one clears it. ' +
  'Main agent: if you have task tools of your own (TaskCreate and TaskUpdate, or TodoWrite), use those and not this. ' +
  'Sub-agent: use this, with the session_id that you were given.'

const DONE_DESCRIPTION =
  'Reports that the task in your first message is done, so that your work is checked and merged. ' +
  'Call it last, and again after any fix that you are asked for. A sub-agent must not call it.'

const sessionId = z.union([z.string(), z.number()]).describe('Names the list. Use the same one for all of your work.')

// Declared for the model, but checked by `checkTodos`, which fills in defaults and says exactly what is wrong.
const todos = z.unknown().meta({
  type: 'array',
  items: {
    type: 'object',
    required: ['content'],
    properties: {
      content: { type: 'string', description: 'What is to be done' },
      status: { type: 'string', enum: STATUSES, default: 'pending' },
      priority: { type: 'string', enum: PRIORITIES, default: 'medium' },
      id: { type: 'string', description: 'Unique in the list. Default: todo-<position>' },
    },
  },
})

const answer = (text: string) => ({ content: [{ type: 'text' as const, text }] })

function checkedId(sent: string | number): string {
  const id = asId(sent)
  if (id === undefined || id.length > MAX_LIST_ID)
    throw new Error(`session_id must have 1 to ${MAX_LIST_ID} characters`)
  return id
}

async function latestUnfinished(store: TodoStore) {
  const lists = (await store.paths()).flatMap((path) => store.readFile(path) ?? [])
  return lists.filter((list) => isUnfinished(list.todos)).sort((a, b) => b.last_updated - a.last_updated)[0]
}

/** Serves until the client closes its end. */
export async function serveTodos(isWorker: boolean): Promise<number> {
  // An agent that we launched has this mark, and lists of its own.
  const tabId = /^[\w-]+$/.exec(basename(process.env[TREE_VARIABLE] ?? ''))?.[0]
  const store = new TodoStore(dataFolderOf(process.env), tabId, {
    add: (trouble) => console.error(`taskdeck: ${trouble}`),
  })
  const writer = { pid: process.pid, startTicks: await startTicksOf(process.pid), folder: process.cwd() }
  const server = new McpServer({ name: SERVER_NAME, version })

  // A client need not wait for one call before it sends the next, and expects them to take effect in order.
  let last: Promise<unknown> = Promise.resolve()
  const inTurn = (work: () => Promise<string>, failure: string) =>
    (last = last.then(work).then(answer, (error: unknown) => ({
      ...answer(`Error: ${whyFileFailed(error).replace(/\.$/, '')}. ${failure}`.trim()),
      isError: true,
    }))) as Promise<ReturnType<typeof answer>>

  let lastUpdated = 0
  server.registerTool(
    'todo_write',
    {
      description: WRITE_DESCRIPTION,
      inputSchema: { session_id: sessionId, todos },
      annotations: { openWorldHint: false },
    },
    (input) =>
      inTurn(async () => {
        const id = checkedId(input.session_id)
        const checked = checkTodos(input.todos)
        lastUpdated = Math.max(Date.now() / 1000, lastUpdated + 0.001)
        const client = server.server.getClientVersion()?.name
        await store.write({
          session_id: id,
          todos: checked.todos,
          last_updated: lastUpdated,
          writer: { ...writer, client },
        })
        return writeReply(id, checked.todos, checked.dropped)
      }, 'The list is unchanged.'),
  )

  server.registerTool(
    'todo_read',
    {
      description: `Returns a todo list as JSON.${tabId ? '' : ' With no session_id, the latest unfinished one.'}`,
      inputSchema: { session_id: sessionId.nullish() },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ session_id }) =>
      inTurn(async () => {
        const id = asId(session_id)
        // An agent's sub-agents share this server, so even its latest list may be another's.
        const list = id === undefined ? (tabId ? undefined : await latestUnfinished(store)) : store.read(id)
        return JSON.stringify(list?.todos ?? [], null, 2)
      }, ''),
  )

  if (isWorker) {
    const summary = z.string().trim().min(1).describe('What you did, and what the tasks after yours need to know')
    // The host reads the call from the worker's own records, so there is nothing to store.
    server.registerTool(
      TASK_DONE,
      { description: DONE_DESCRIPTION, inputSchema: { summary }, annotations: { readOnlyHint: true } },
      () => answer('Reported. Your work is checked once you end your turn, so end it now.'),
    )
  }

  await server.connect(new StdioServerTransport())
  return 0
}
