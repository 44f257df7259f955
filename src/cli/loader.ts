#!/usr/bin/env node
// Loads the built command with the bytecode that `scripts/precompile.js` left for this Node. Compiling would take
// longer than most commands do, and Node 20 keeps no bytecode itself. With none to be had, the source is compiled.
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'

type Factory = (module: object, exports: object, require: (id: string) => unknown, file: string, folder: string) => void

const bytecodeFolder = join(__dirname, '..', 'bytecode', `${process.version}-${process.platform}-${process.arch}`)
const loaded = new Map<string, { exports: object }>()

function load(path: string): object {
  const known = loaded.get(path)
  if (known) return known.exports
  const bytecode = join(bytecodeFolder, `${basename(path)}.bin`)
  const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(path, 'utf8')}\n})`
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined
  const factory = new Script(source, { filename: path, cachedData }).runInThisContext() as Factory
  const script = { exports: {} }
  loaded.set(path, script)
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the built scripts are CommonJS
  const need = (id: string): unknown => (id.startsWith('.') ? load(join(dirname(path), id)) : require(id))
  factory(script, script.exports, need, path, dirname(path))
  return script.exports
}

load(join(__dirname, 'command.cjs'))
