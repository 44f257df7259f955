// Compiles the built command for the Node that runs this, as `src/cli/loader.ts` reads it. Runs after a build or an install.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'

const out = fileURLToPath(new URL('../out', import.meta.url))
const [command, chunks] = [join(out, 'main', 'command.cjs'), join(out, 'main', 'chunks')]

function bytecodeOf(path) {
  const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(path, 'utf8')}\n})`
  // V8 leaves a function uncompiled until it is called. The flag goes back, since bytecode is taken only under the same flags.
  setFlagsFromString('--no-lazy')
  const script = new Script(source, { filename: path })
  setFlagsFromString('--lazy')
  return script.createCachedData()
}

// V8 tells one source from another by its length alone, so nothing of an earlier build may stay.
rmSync(join(out, 'bytecode'), { recursive: true, force: true })
// A new checkout is installed before it is built.
if (existsSync(command)) {
  const folder = join(out, 'bytecode', `${process.version}-${process.platform}-${process.arch}`)
  mkdirSync(folder, { recursive: true })
  for (const path of [command, ...readdirSync(chunks).map((name) => join(chunks, name))])
    writeFileSync(join(folder, `${basename(path)}.bin`), bytecodeOf(path))
}
