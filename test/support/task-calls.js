// Short ways to script a model's task calls.
import { call, say } from './scripted-model.js'

export const create = (subject, more) =>
  call('TaskCreate', { subject, description: `About ${subject}`, activeForm: `Doing ${subject}`, ...more })

export const update = (id, fields) => call('TaskUpdate', { taskId: String(id), ...fields })
export const begin = (id) => update(id, { status: 'in_progress' })
export const complete = (id) => update(id, { status: 'completed' })

/** Replies that make a list of two tasks and work through it. They stop at `held` with the first in progress. */
export const twoTasks = (held = []) => [
  [create('Dig'), create('Plant')],
  begin(1),
  [held, complete(1), begin(2)].flat(),
  complete(2),
  say('All planted.'),
]

const STATUSES = { x: 'completed', '>': 'in_progress', '-': 'pending' }

/** Items read `x Done`, `> Active` or `- Pending`. */
export function todoItems(...lines) {
  return lines.map((line) => ({
    content: line.slice(2),
    status: STATUSES[line[0]],
    activeForm: `Doing ${line.slice(2).trim()}`,
  }))
}

export const todos = (...lines) => call('TodoWrite', { todos: todoItems(...lines) })

export const delegate = (description, prompt, run_in_background = false) =>
  call('Agent', { description, prompt, subagent_type: 'general-purpose', run_in_background })

/** The inverse of `todoItems`. */
export function asLines(tasks) {
  const marks = Object.fromEntries(Object.entries(STATUSES).map(([mark, status]) => [status, mark]))
  return tasks.map(({ content, status }) => `${marks[status] ?? status} ${content}`)
}

/** Two replies: the CLI shows only a plan that is in the file which it named. */
export const proposePlan = (content) => [
  (conversation) => call('Write', { file_path: /\/\S+\/plans\/[\w-]+\.md/.exec(conversation)[0], content }),
  call('ExitPlanMode', {}),
]

export const teammate = (name, prompt, more) =>
  call('Agent', { name, description: `Job of ${name}`, prompt, subagent_type: 'general-purpose', ...more })

export const mail = (to, message) => call('SendMessage', { to, message, summary: 'A message' })

/** The lead's call, and the reply with which the teammate agrees. The teammate hears `reason`. */
export const dismiss = (to, reason) => call('SendMessage', { to, message: { type: 'shutdown_request', reason } })
export const agreeToLeave = (conversation) =>
  call('SendMessage', {
    to: 'team-lead',
    message: { type: 'shutdown_response', approve: true, request_id: /shutdown-\d+@\w+/.exec(conversation)[0] },
  })

/** Writes a sub-agent's own list, under the id that our hook has told it. */
export const ownList =
  (...lines) =>
  (conversation) =>
    call('mcp__taskdeck__todo_write', {
      session_id: /always with session_id \\"([\w-]+)/.exec(conversation)[1],
      todos: todoItems(...lines),
    })
