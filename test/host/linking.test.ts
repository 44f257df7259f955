// Which list a session is on, and the one object for that list's folder, over real files and with no Claude Code.
import { join } from 'node:path'
import { expect } from 'vitest'
import { resolveLink } from '../../src/host/lists/link'
import { ListFolder } from '../../src/host/lists/list-folder'
import { test } from '../support/host.js'

const SESSION = '11111111-2222-4333-8444-555555555555'
const naming = (name) => ({ env: { CLAUDE_CODE_TASK_LIST_ID: name } })
const USER = { 'claude-config/settings.json': naming('users') }
const PROJECT = { 'project/.claude/settings.json': naming('projects') }
const LOCAL = { 'project/.claude/settings.local.json': naming('local') }
const TEAM = { 'claude-config/teams/crew/config.json': { leadSessionId: SESSION } }
const used = (list) => ({ [`claude-config/tasks/${list}/1.json`]: {} })
const launched = (given = {}) => ({ launched: given })

test.for([
  ['with nothing set, its own', {}, launched(), SESSION],
  ['the variable', {}, launched({ byEnvironment: 'env' }), 'env'],
  ["the user's settings beat the variable", USER, launched({ byEnvironment: 'env' }), 'users'],
  ["the project's beat the user's", { ...USER, ...PROJECT }, launched(), 'projects'],
  ['local settings beat both', { ...USER, ...PROJECT, ...LOCAL }, launched(), 'local'],
  ['a flag beats them all', LOCAL, launched({ byFlag: 'flag' }), 'flag'],
  ['an empty name cancels a weaker one', { ...USER, 'project/.claude/settings.json': naming('') }, launched(), SESSION],
  ['the team that it leads', TEAM, launched(), 'crew'],
  ['a name beats a team', TEAM, launched({ byFlag: 'flag' }), 'flag'],
  ['over pipes, only its records can name a team', TEAM, { ...launched(), isPiped: true }, SESSION],
  ['once it has ended, the list that it was seen on', USER, { seen: 'seen' }, 'seen'],
  ["once it has ended, its own folder beats today's settings", { ...USER, ...used(SESSION) }, {}, SESSION],
  ["today's settings are a guess", USER, {}, 'users?'],
  ["the person's pick is a guess too", USER, { picked: 'mine' }, 'mine?'],
  ['and so is their pick of none', USER, { picked: '' }, `${SESSION}?`],
  ['never the only list that there is', used('another'), {}, `${SESSION}?`],
])('%s', async ([, files, evidence, expected], { sandbox }) => {
  for (const [path, content] of Object.entries(files)) sandbox.write(path, content)
  const { key, isCertain } = await resolveLink(sandbox.env.CLAUDE_CONFIG_DIR, {
    sessionId: SESSION,
    folder: sandbox.project,
    ...evidence,
  })
  expect(isCertain ? key : `${key}?`).toBe(expected)
})

test('all who are on a list share one folder, and it lasts until the last has left', async ({ sandbox }) => {
  const path = join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'garden')
  const newUser = () => {
    const user = {
      hasHeard: false,
      deleted: [],
      heard: () => (user.hasHeard = true),
      deletedByHand: (id) => user.deleted.push(id),
    }
    return user
  }
  const [ann, bob] = [newUser(), newUser()]
  const folder = ListFolder.join(path, ann)
  expect(ListFolder.join(path, bob)).toBe(folder)

  for (const id of [1, 2]) sandbox.writeTask('garden', id, `T${id}`)
  await expect.poll(() => ann.hasHeard && bob.hasHeard).toBe(true)
  await folder.edit({ type: 'delete', id: '1' })
  await folder.read()
  expect([folder.contents.tasks.map(({ content }) => content), ann.deleted, bob.deleted]).toEqual([
    ['T2'],
    ['1'],
    ['1'],
  ])

  folder.leave(ann)
  expect(ListFolder.join(path, bob)).toBe(folder)
  folder.leave(bob)
  const next = ListFolder.join(path, ann)
  next.leave(ann)
  expect(next).not.toBe(folder)
})
