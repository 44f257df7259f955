// Builds a replay: the records that Claude Code would print, each with the pause before it.
import { randomUUID } from 'node:crypto'
import type { JsonObject } from '../../../core/json'
import { TASK_DONE_TOOL } from '../../../core/tasks/mcp-todos'

/** With no `inPlaceOf`, the text is the whole file. */
export interface FileEdit {
  path: string
  text: string
  inPlaceOf?: string
}

export interface Step {
  pauseMs: number
  record: JsonObject
  /** Made just before the record is printed. */
  edit?: FileEdit
}

interface ToolStep {
  result?: string
  data?: JsonObject
  takesMs?: number
  /** The permission rule to offer. The replay waits for an answer. */
  asks?: string
  edit?: FileEdit
}

export type Todo = [content: string, activeForm: string]

const WORD_MS = 35
const THINK_MS = 450
const BOOKKEEPING_MS = 60

export class Script {
  #tasks = 0

  constructor(
    readonly steps: Step[] = [],
    private readonly parentCallId: string | null = null,
  ) {}

  say(text: string): this {
    for (const word of text.split(/(?<= )/)) {
      const event = { type: 'content_block_delta', delta: { type: 'text_delta', text: word } }
      this.#add(WORD_MS, { type: 'stream_event', event })
    }
    return this.#assistant(0, { type: 'text', text })
  }

  think(thinking: string): this {
    return this.#assistant(THINK_MS, { type: 'thinking', thinking })
  }

  tool(name: string, input: JsonObject, { result = '', data, takesMs = 900, asks, edit }: ToolStep = {}): this {
    const id = this.#call(Math.min(takesMs, THINK_MS), name, input)
    if (asks) {
      const rules = [{ toolName: name, ruleContent: asks }]
      const permission_suggestions = [{ type: 'addRules', rules, behavior: 'allow', destination: 'session' }]
      const request = { subtype: 'can_use_tool', tool_name: name, input, tool_use_id: id, permission_suggestions }
      this.#add(0, { type: 'control_request', request_id: `ask-${id}`, request })
    }
    if (name === 'TaskUpdate' || name === 'TodoWrite') {
      const hook = { hook_event_name: 'PreToolUse', tool_name: name, tool_input: input, tool_use_id: id }
      this.#add(0, {
        type: 'control_request',
        request_id: `hook-${id}`,
        request: { subtype: 'hook_callback', input: hook },
      })
    }
    return this.#result(takesMs, id, result, data, edit)
  }

  read(file_path: string, numLines: number): this {
    return this.tool('Read', { file_path }, { result: '(The demo leaves this out.)', data: { file: { numLines } } })
  }

  edit(file_path: string, old_string: string, new_string: string): this {
    const edit = { path: file_path, text: new_string, inPlaceOf: old_string }
    return this.tool('Edit', { file_path, old_string, new_string }, { result: 'Updated.', takesMs: 1_600, edit })
  }

  write(file_path: string, content: string): this {
    const edit = { path: file_path, text: content }
    return this.tool('Write', { file_path, content }, { result: 'File created.', takesMs: 2_000, edit })
  }

  /** A command that rewrites a file, which only a checkpoint can see. */
  generate(command: string, path: string, text: string): this {
    return this.tool('Bash', { command }, { result: `Wrote ${path}`, takesMs: 1_200, edit: { path, text } })
  }

  run(command: string, result: string, asks?: string): this {
    return this.tool('Bash', { command }, { result, asks, takesMs: 3_000 })
  }

  createTask(subject: string, activeForm: string, description: string): this {
    const data = { task: { id: String(++this.#tasks), subject } }
    return this.tool('TaskCreate', { subject, activeForm, description }, { data, takesMs: BOOKKEEPING_MS })
  }

  updateTask(id: number, fields: JsonObject): this {
    return this.tool('TaskUpdate', { taskId: `${id}`, ...fields }, { data: { success: true }, takesMs: BOOKKEEPING_MS })
  }

  /** Does one task of the Task list, from in progress to completed. */
  task(id: number, work: (script: this) => unknown): this {
    work(this.updateTask(id, { status: 'in_progress' }))
    return this.updateTask(id, { status: 'completed' })
  }

  /** Works through a TodoWrite list. An item with no work is a heading for those below it. */
  todos(items: [...Todo, work?: (script: this) => unknown][]): this {
    const write = (active: number) => {
      const statusAt = (index: number) => (index < active ? 'completed' : index === active ? 'in_progress' : 'pending')
      const todos = items.map(([content, activeForm], index) => ({ content, activeForm, status: statusAt(index) }))
      return this.tool('TodoWrite', { todos }, { takesMs: BOOKKEEPING_MS })
    }
    items.forEach(([, , work], index) => work?.(write(index)))
    return write(items.length)
  }

  /** How a worker ends its task. */
  report(summary: string): this {
    return this.tool(TASK_DONE_TOOL, { summary }, { result: 'Reported.', takesMs: THINK_MS })
  }

  delegate(description: string, prompt: string, work: (subagent: Script) => unknown): this {
    const id = this.#call(THINK_MS, 'Agent', { description, prompt })
    work(new Script(this.steps, id))
    return this.#result(THINK_MS, id, 'Done.', { status: 'completed' })
  }

  #call(pauseMs: number, name: string, input: JsonObject): string {
    const id = randomUUID()
    this.#assistant(pauseMs, { type: 'tool_use', id, name, input })
    return id
  }

  #result(pauseMs: number, id: string, content: string, data: JsonObject | undefined, edit?: FileEdit): this {
    const message = { content: [{ type: 'tool_result', tool_use_id: id, content }] }
    return this.#add(pauseMs, { type: 'user', message, tool_use_result: data }, edit)
  }

  #assistant(pauseMs: number, block: JsonObject): this {
    return this.#add(pauseMs, { type: 'assistant', message: { content: [block] } })
  }

  #add(pauseMs: number, record: JsonObject, edit?: FileEdit): this {
    this.steps.push({ pauseMs, edit, record: { ...record, parent_tool_use_id: this.parentCallId } })
    return this
  }
}
