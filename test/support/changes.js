// Short ways to script an agent's edits, and to read what was recorded of them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { taskScope } from '../../src/core/changes/scopes.ts'
import { mainList } from '../../src/core/tasks/progress.ts'
import { call } from './scripted-model.js'

export const shell = (command, more) => call('Bash', { command, description: 'A step', ...more })
/** A command that replaces a line of `a.txt`. Not `sed -i`, which takes other arguments on macOS. */
export const settingLine = (number, text) => `perl -pi -e 's/.*/${text}/ if $. == ${number}' a.txt`
export const writing = (folder, path, content) => call('Write', { file_path: join(folder, path), content })

export const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')

/** Makes the project a repository with these files, in which an agent may run and edit anything. */
export function prepareRepository(sandbox, files = { 'a.txt': numbered(30), 'mine.txt': 'mine\n' }) {
  for (const [path, content] of Object.entries(files)) sandbox.write(join('project', path), content)
  sandbox.write('.gitconfig', '[user]\nname = Tester\nemail = tester@example.invalid\n')
  sandbox.commitProject()
  allowEverything(sandbox)
}

export function allowEverything(sandbox, more) {
  const permissions = { allow: ['Bash', 'Write', 'Edit'], defaultMode: 'acceptEdits', disableAutoMode: 'disable' }
  sandbox.write('claude-config/settings.json', { permissions, ...more })
}

export const contentOf = (sandbox, path) => readFileSync(join(sandbox.project, path), 'utf8')

/** A number stands for that task of the agent's list. */
export function changesOf(agent) {
  const scopeOf = (name) => (typeof name === 'number' ? taskScope(mainList(agent.lists()).id, `${name}`) : name)
  const read = (name) => agent.ask('read-changes', { scope: scopeOf(name) })
  return {
    scopeOf,
    read,
    info: () => agent.info().review,
    summary: (name) => agent.info().review.scopes[scopeOf(name)],
    /** Each as `path +1 -0`, with a `?` if it is in doubt. */
    files: async (name) =>
      (await read(name)).files.map(
        ({ path, added, removed, doubt }) => `${path} +${added} -${removed}${doubt ? ' ?' : ''}`,
      ),
    ask: (type, name, fields) => agent.ask(type, { scope: name && scopeOf(name), ...fields }),
    /** Resolves once the agent rests, and all that it did is recorded. */
    rested: () => agent.ask('wait-for-agent'),
  }
}
