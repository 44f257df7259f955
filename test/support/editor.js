import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Puts a program of this name on the PATH. `opened` gives the arguments of its last run. */
export function standInEditor(sandbox, name, status = 0) {
  const program = join(sandbox.home, 'editors', name)
  const record = `${program}.arguments`
  sandbox.write(`editors/${name}`, `#!/bin/sh\nprintf '%s\\0' "$@" > "$0.arguments"\nexit ${status}\n`)
  chmodSync(program, 0o755)
  sandbox.env.PATH = `${join(sandbox.home, 'editors')}:${sandbox.env.PATH}`
  return { program, opened: () => existsSync(record) && readFileSync(record, 'utf8').split('\0').slice(0, -1) }
}
