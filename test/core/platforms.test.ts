// What the core decides differently for Linux, macOS and Windows.
import { expect, test } from 'vitest'
import { attribute } from '../../src/core/changes/attribution'
import { readExtraArguments, withoutBypass } from '../../src/core/launch/extra-arguments'
import { hookShellFor, nodeHook } from '../../src/core/launch/hook-shells'
import { fromHome, pathWithin } from '../../src/core/text'

const { raw } = String

test.for([
  [raw`C:\code\api`, raw`c:/Code/api/src\A.ts`, raw`src\A.ts`],
  ['C:\\', raw`C:\a.ts`, 'a.ts'],
  [raw`\\server\share`, raw`\\SERVER\share\a.ts`, 'a.ts'],
  [raw`C:\code\api`, raw`D:\code\api\a.ts`, undefined],
  [raw`C:\code\api`, raw`C:\code\api-v2\a.ts`, undefined],
  ['/code/api', '/code/API/a.ts', undefined],
  ['/code/api', raw`/code/api\a.ts`, undefined],
])('below %s, %s is %s', ([folder, path, below]) => expect(pathWithin(folder, path)).toBe(below ?? path))

test.for([
  ['/Users/ann', '/Users/ann/code', '~/code'],
  ['/home/ann', '/home/anna', '/home/anna'],
  [raw`C:\Users\ann`, raw`c:\users\ann\code`, raw`~\code`],
  [raw`C:\Users\ann`, raw`C:\Users\ann`, '~'],
])('with home at %s, %s is written %s', ([home, folder, short]) => expect(fromHome(home, folder)).toBe(short))

test.for([
  ['edit', raw`c:\code\api\src\a.ts`, true],
  ['command', 'touch a.ts', true],
  ['command', raw`Set-Content .\A.ts x`, true],
  ['command', 'touch C:/code/api/src/a.ts', true],
  ['command', 'touch /c/code/api/src/a.ts', true],
  ['command', 'touch /d/code/api/src/a.ts', false],
])('on Windows, the %s %s names src/a.ts: %s', ([kind, text, isNamed]) => {
  const notes = [
    { kind: 'turn', id: 'turn', at: 1, taken: ['one'], dropped: [], completed: [] },
    { kind, id: 'work', at: 2, endedAt: 3, text },
  ]
  const span = { from: { at: 0 }, to: { at: 5 }, steps: [{ path: 'src/a.ts' }], company: 'another agent worked' }
  const { steps } = attribute(notes, [span], { root: raw`C:\code\api`, start: raw`C:\code\api\src` })
  expect(steps.map(({ doubt }) => doubt === undefined)).toEqual([isNamed])
})

test('a backslash in extra arguments is part of a path on Windows, and an escape elsewhere', () => {
  const line = raw`--add-dir C:\lib "\\server\my share\" '..\it'`
  const words = ['--add-dir', raw`C:\lib`, '\\\\server\\my share\\', raw`..\it`]
  for (const some of [line, withoutBypass(line, 'win32')]) expect(readExtraArguments(some, 'win32').args).toEqual(words)
  for (const platform of ['linux', 'darwin'])
    expect(readExtraArguments(raw`--add-dir my\ lib`, platform).args).toEqual(['--add-dir', 'my lib'])
})

test.for([
  ['linux', '2.0.76', false, 'sh'],
  ['darwin', '2.1.358', false, 'sh'],
  ['win32', '2.0.76', true, 'cmd'],
  ['win32', '2.1.46', true, 'cmd'],
  ['win32', '2.1.47', true, 'git-bash'],
  ['win32', '2.1.358', true, 'git-bash'],
  ['win32', '2.1.358', false, 'powershell'],
])('the shell of a hook: %j', ([platform, version, hasGitBash, shell]) => {
  expect(hookShellFor(platform, version, hasGitBash)).toBe(shell)
})

test.for([
  ['git-bash', raw`ELECTRON_RUN_AS_NODE=1 'C:/O'\''Neil $x/app.exe' 'C:/cli.cjs' agent hold`],
  ['cmd', raw`set "ELECTRON_RUN_AS_NODE=1" && "C:\O'Neil $x\app.exe" "C:\cli.cjs" agent hold`],
  ['powershell', raw`$env:ELECTRON_RUN_AS_NODE='1'; & 'C:\O''Neil $x\app.exe' 'C:\cli.cjs' agent hold | Write-Output`],
])('a hook for %s', ([shell, command]) => {
  expect(nodeHook(shell, [raw`C:\O'Neil $x\app.exe`, raw`C:\cli.cjs`], 'agent hold')).toEqual({
    type: 'command',
    command,
    shell: shell === 'powershell' ? shell : undefined,
  })
})
