// A person's edits, as the overlay sends them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { mainList } from '../../src/core/tasks/progress.ts'

export const folderOf = ({ env }) => join(env.CLAUDE_CONFIG_DIR, 'tasks', 'shared')
export const fileOf = (sandbox, id) => JSON.parse(readFileSync(join(folderOf(sandbox), `${id}.json`), 'utf8'))

export function editsOf(agent) {
  const listId = () => mainList(agent.lists())?.id
  const edit = (edit) => agent.ask('edit-task', { listId: listId(), edit })
  const change = (id, fields, block = [], unblock = []) => edit({ type: 'change', id: `${id}`, fields, block, unblock })
  return {
    agent,
    edit,
    change,
    add: async (subject, block = [], owner = '') =>
      (await edit({ type: 'add', fields: { subject, description: '', status: 'pending', owner }, block })).taskId,
    /** Resolves to what the person is told. */
    assign: async (id, owner) => (await change(id, { owner })).note,
    startOn: (id, seen) => agent.ask('start-on-task', { listId: listId(), taskId: `${id}`, seen }),
  }
}

/** Starts an agent on the list `shared`. */
export async function steer(host, prompt, options) {
  const agent = await host.start(prompt, { listName: 'shared', ...options })
  await expect.poll(() => agent.info().link?.key).toBe('shared')
  return editsOf(agent)
}
