// How a program is started, and a file is handled, on each system.
import { watch } from 'node:fs'
import { rename as systemRename } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { hookShellOf } from '../../src/host/claude/hook-shell'
import { projectFolder } from '../../src/host/claude/projects'
import { homeIn } from '../../src/host/system/environment'
import { FolderWatch } from '../../src/host/system/folder-watch'
import { checkProgramExists, realCommand } from '../../src/host/system/programs'
import { ptyCommand } from '../../src/host/system/pty-command'
import { rename } from '../../src/host/system/rename'
import { throughShell } from '../../src/host/tabs/shell'
import { test } from '../support/host.js'
import { projectOf } from '../support/transcripts.js'

vi.mock('node:fs', async (original) => {
  const real = await original()
  return { ...real, watch: vi.fn(real.watch) }
})
vi.mock('node:fs/promises', async (original) => {
  const real = await original()
  return { ...real, rename: vi.fn(real.rename) }
})

const ARGS = ['--settings', '{"a":"%PATH% & b"}', '--', `Dig\nPlant ${'x'.repeat(9_000)}`]
const PROGRAM_CALL = '"%dp0%\\package\\claude.exe"   %*'
const SCRIPT_CALL = 'endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\package\\cli.js" %*'

function startingShim(sandbox, ...lines) {
  sandbox.write('npm/claude.cmd', ['@ECHO off', 'SETLOCAL', 'CALL :find_dp0', ...lines, ''].join('\r\n'))
  return (args) => realCommand(['claude', args], { Path: join(sandbox.home, 'npm') }, 'win32')
}

test("on Windows, the program or the script behind npm's .cmd gets the arguments", ({ sandbox }) => {
  const at = (path) => join(sandbox.home, 'npm', path)
  expect(startingShim(sandbox, PROGRAM_CALL)(ARGS)).toEqual([at('package/claude.exe'), ARGS])
  sandbox.write('npm/node.exe', '')
  expect(startingShim(sandbox, SCRIPT_CALL)(ARGS)).toEqual([at('node.exe'), [at('package/cli.js'), ...ARGS]])
  expect(() => startingShim(sandbox, PROGRAM_CALL)(['x'.repeat(33_000)])).toThrow('at most 32,000 characters')
})

test("someone's own .cmd is run, and what it cannot carry is refused", ({ sandbox }) => {
  const start = startingShim(sandbox, 'SET HTTPS_PROXY=proxy', PROGRAM_CALL)
  expect(start(['-p'])).toEqual([join(sandbox.home, 'npm', 'claude.cmd'), ['-p']])
  expect(() => start(['Dig\nPlant'])).toThrow('claude.cmd runs in cmd.exe, which takes no line break')
  expect(() => start(['x'.repeat(9_000)])).toThrow('at most 8,000 characters')
})

test('on Windows, a program that is missing is refused before cmd.exe is asked for it', ({ sandbox }) => {
  sandbox.write('project/build.cmd', '')
  const check = (program, platform) => () => checkProgramExists(program, sandbox.project, platform)
  expect(check('absent', 'win32')).toThrow(expect.objectContaining({ code: 'ENOENT' }))
  for (const passes of [check('build', 'win32'), check('ls', 'linux'), check('ls', 'darwin')])
    expect(passes).not.toThrow()
})

test.for(['linux', 'darwin'])('on %s, a command is left as it is', (platform) => {
  expect(ptyCommand(['claude', ARGS], {}, platform)).toEqual(['claude', ARGS])
  expect(throughShell('make', { SHELL: '/bin/zsh' }, platform)).toEqual(['/bin/zsh', '-c', 'make'])
  expect(homeIn({ HOME: '/ann', USERPROFILE: 'C:\\ann' }, platform)).toBe('/ann')
})

test("on Windows, a terminal's arguments are quoted as one line", () => {
  const [, line] = ptyCommand(['claude.exe', ['-p', '', '"a" and "b"', 'C:\\my lib\\', 'a\\"b', 'a\nb']], {}, 'win32')
  expect(line).toBe(String.raw`-p "" "\"a\" and \"b\"" "C:\my lib\\" "a\\\"b" ` + '"a\nb"')
})

test('on Windows, home is the profile, and Git Bash is found beside git', ({ sandbox }) => {
  expect(homeIn({ HOME: 'H:\\', USERPROFILE: 'C:\\ann' }, 'win32')).toBe('C:\\ann')
  for (const path of ['git/cmd/git.exe', 'git/bin/bash.exe']) sandbox.write(path, '')
  expect(hookShellOf('2.1.358', { Path: join(sandbox.home, 'git', 'cmd') }, 'win32')).toBe('git-bash')
})

test('a folder whose accents are stored apart has the project that Claude Code gives it', async ({ sandbox }) => {
  const folder = sandbox.makeFolder('cafe\u0301s')
  const found = () => projectFolder(sandbox.env.CLAUDE_CONFIG_DIR, folder)
  expect(await found()).toMatch(/-cafe-s$/)
  const joined = sandbox.makeFolder(projectOf(folder.normalize()))
  expect(await found()).toBe(joined)
})

test.for([
  ['linux', 'refused'],
  ['darwin', 'refused'],
  ['win32', 'renamed'],
])('on %s, a file that is in use for a moment is %s', async ([platform, outcome], { sandbox }) => {
  sandbox.write('draft', '')
  systemRename.mockRejectedValueOnce(Object.assign(new Error(), { code: 'EPERM' }))
  const renaming = rename(join(sandbox.home, 'draft'), join(sandbox.home, 'file'), platform)
  expect(await renaming.then(() => 'renamed').catch(() => 'refused')).toBe(outcome)
})

test('on macOS, every watch looks again once the stream of events has restarted, and stays as it is', async ({
  sandbox,
}) => {
  const deaf = { on: () => deaf, close() {} }
  watch.mockClear().mockReturnValueOnce(deaf).mockReturnValueOnce(deaf)
  const watching = (name) => {
    const heard = vi.fn()
    const folderWatch = new FolderWatch(sandbox.makeFolder(name), heard, undefined, 600_000, 'darwin')
    onTestFinished(() => folderWatch.close())
    return heard
  }
  const first = watching('first')
  await expect.poll(() => first.mock.calls).toEqual([[undefined]])
  watching('second')
  await expect.poll(() => first.mock.calls).toHaveLength(2)
  expect(watch).toHaveBeenCalledTimes(2)
})
