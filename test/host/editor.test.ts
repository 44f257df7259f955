import { join } from 'node:path'
import { beforeEach, expect } from 'vitest'
import { openInEditor } from '../../src/client/editor/open-in-editor.ts'
import { standInEditor } from '../support/editor.js'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'

/** Only the stand-ins are on the PATH, whatever editors this machine has. */
const opener = (sandbox) => (setting, place, env) =>
  openInEditor({ root: sandbox.project, path: 'a.txt', line: 7, ...place }, setting, {
    PATH: join(sandbox.home, 'editors'),
    ...env,
  })

beforeEach(needs.posix)

test('a path reaches the editor as one argument, whatever is in it', async ({ sandbox }) => {
  const { opened } = standInEditor(sandbox, 'my edit')
  for (const path of ['-rf', `it's "a" file`, '$(touch made); `x` $& {line}', 'two\nlines é']) {
    sandbox.write(`project/${path}`, '')
    await opener(sandbox)(`'my edit' +{line} --file={file}`, { path })
    expect(opened()).toEqual(['+7', `--file=${join(sandbox.project, path)}`])
  }
})

test('a known editor is found and given its own form, and VISUAL goes first', async ({ sandbox }) => {
  const open = opener(sandbox)
  const file = join(sandbox.project, 'a.txt')
  sandbox.write('project/a.txt', '')
  const [idea, code, vim] = ['idea', 'code', 'vim'].map((name) => standInEditor(sandbox, name))
  await open('', {}, { VISUAL: 'vim' })
  expect([code.opened(), idea.opened(), vim.opened()]).toEqual([['--goto', `${file}:7`], false, false])
  await open('', { line: undefined }, { VISUAL: `${idea.program} --wait` })
  expect(idea.opened()).toEqual(['--line', '1', file])
  await open('code -r')
  expect(code.opened()).toEqual(['-r', '--goto', `${file}:7`])
  await open('vim')
  expect(vim.opened()).toEqual([file])
})

test("a file on another machine goes by the editor's own ssh form, or not at all", async ({ sandbox }) => {
  const open = opener(sandbox)
  const [code, zed, subl] = ['code', 'zed', 'subl'].map((name) => standInEditor(sandbox, name))
  const place = { machine: 'ann@box', root: '/srv/api', path: 'a #1.txt' }
  await open('code -g {file}:{line}', place)
  expect(code.opened()).toEqual(['--remote', 'ssh-remote+ann@box', '--goto', '/srv/api/a #1.txt:7'])
  await open('zed', place)
  expect(zed.opened()).toEqual(['ssh://ann@box/srv/api/a%20%231.txt'])
  await expect(open('subl', place)).rejects.toThrow(/is on ann@box, and .*subl cannot/)
  expect(subl.opened()).toBe(false)
})

test('each failure names its cause', async ({ sandbox }) => {
  const open = opener(sandbox)
  sandbox.write('project/a.txt', '')
  standInEditor(sandbox, 'broken', 3)
  await expect(open('')).rejects.toThrow('No editor was found. Set "Editor"')
  await expect(open('nowhere {file}')).rejects.toThrow('names nowhere, which is not a program')
  await expect(open('{file}')).rejects.toThrow('names {file}, which is not a program')
  await expect(open('broken "{file}')).rejects.toThrow('The setting "Editor" cannot be read')
  await expect(open('broken')).rejects.toThrow('ended with status 3')
  await expect(open('broken', { path: 'gone' })).rejects.toThrow('gone cannot be opened: it does not exist')
})
