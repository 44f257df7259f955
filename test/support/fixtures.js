import { readdirSync, readFileSync } from 'node:fs'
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
