// Where things lie, and how the host and ssh are started, on each system.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'vitest'
import { electronProgram } from '../../src/cli/electron-program'
import { sshCommandOf } from '../../src/client/ssh/ssh-process'
import { withoutParent } from '../../src/client/start-host'
import { managedFolder } from '../../src/host/lists/list-setting'
import { dataFolderOf } from '../../src/host/storage/data-folder'
import { projectKey } from '../../src/host/trust/admission'
import { test } from '../support/host.js'

test.for([
  ['darwin', 'Library/Application Support', 'Library/Application Support'],
  ['win32', 'AppData/Roaming', 'roaming'],
  ['linux', '.config', 'xdg'],
])("on %s, the data folder is where Electron's would be", ([platform, usual, moved]) => {
  const env = { APPDATA: join(homedir(), 'roaming'), XDG_CONFIG_HOME: join(homedir(), 'xdg') }
  expect([dataFolderOf({}, platform), dataFolderOf(env, platform)]).toEqual(
    [usual, moved].map((folder) => join(homedir(), folder, 'Taskdeck')),
  )
})

test.for([
  ['darwin', 'Electron.app/Contents/MacOS/Electron'],
  ['win32', 'electron.exe'],
  ['linux', 'electron'],
])('on %s, an Electron that was unpacked by hand is found', ([platform, program], { sandbox }) => {
  const env = { ELECTRON_OVERRIDE_DIST_PATH: join(sandbox.home, 'unpacked') }
  expect(electronProgram(env, platform)).toBeUndefined()
  sandbox.write(`unpacked/${program}`, '')
  expect(electronProgram(env, platform)).toBe(join(sandbox.home, 'unpacked', program))
})

test.for([
  ['darwin', '/Library/Application Support/ClaudeCode', '/Users/a\\b', '/Users/a\\b'],
  ['win32', 'C:\\Program Files\\ClaudeCode', 'C:\\code\\app', 'C:/code/app'],
  ['linux', '/etc/claude-code', '/home/a\\b', '/home/a\\b'],
])("on %s, Claude Code's managed settings and its record of trust are found", ([platform, managed, folder, key]) => {
  expect([managedFolder(platform), projectKey(folder, platform)]).toEqual([managed, key])
})

test.for(['darwin', 'linux'])('on %s, a shell starts the host and reads TASKDECK_SSH', (platform) => {
  expect(withoutParent(['node', 'a b'], platform)).toEqual(['/bin/sh', '-c', '"$@" &', 'sh', 'node', 'a b'])
  expect(sshCommandOf({ TASKDECK_SSH: 'ssh -F ~/c' }, platform).slice(0, 3)).toEqual([
    '/bin/sh',
    '-c',
    'exec ssh -F ~/c "$@"',
  ])
})

test('on Windows, neither needs a shell', () => {
  expect(withoutParent(['node', 'a b'], 'win32')).toEqual(['node', 'a b'])
  const TASKDECK_SSH = '"C:\\Program Files\\ssh.exe" -F C:\\c'
  expect(sshCommandOf({ TASKDECK_SSH }, 'win32')).toEqual(['C:\\Program Files\\ssh.exe', '-F', 'C:\\c'])
})
