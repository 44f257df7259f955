import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './sandbox.js'

export const fixturePath = (name) => join(ROOT, 'test', 'fixtures', name)
export const fixture = (name) => readFileSync(fixturePath(name))
export const fixturesIn = (folder) => readdirSync(fixturePath(folder)).map((name) => `${folder}/${name}`)

export const recordsOf = (name) =>
  `${fixture(name)}`
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** Makes a stored data folder the sandbox's own, with its paths moved there. Returns each file's text. */
export function restoreDataFolder(sandbox, name) {
  const moved = (_, rest) => JSON.stringify(join(sandbox.home, rest)).slice(1, -1)
  const files = readdirSync(fixturePath(name), { recursive: true })
    .filter((path) => statSync(fixturePath(`${name}/${path}`)).isFile())
    .map((path) => [path, `${fixture(`${name}/${path}`)}`.replace(/\/home\/user([\w/.-]*)/g, moved)])
  for (const [path, text] of files) sandbox.write(`taskdeck/${path}`, text)
  return Object.fromEntries(files)
}
