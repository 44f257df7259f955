import { resolve } from 'node:path'
import which from 'which'
import { messageOf } from '../../core/text'
import { splitWords } from '../../core/words'
import { pathName, type Environment } from '../../host/system/environment'
import { expandHome } from '../../host/system/folders'
import { formOf, KNOWN_EDITORS } from './known-editors'

export interface Editor {
  program: string
  /** From the setting, with its placeholders. */
  args: string[]
}

const EXAMPLE = 'such as: code --goto {file}:{line}'

function wordsOf(setting: string): string[] {
  try {
    return splitWords(setting, process.platform)
  } catch (error) {
    throw new Error(`The setting "Editor" cannot be read: ${messageOf(error)}`, { cause: error })
  }
}

/** `VISUAL` often names an editor that needs a terminal, so only a known one counts. */
function knownPrograms({ VISUAL = '' }: Environment): string[] {
  const visual = [VISUAL, VISUAL.trim().replace(/\s+-.*/, '')].filter(formOf)
  return [...visual, ...KNOWN_EDITORS.keys()]
}

/** Throws if there is none. */
export async function findEditor(setting: string, env: Environment): Promise<Editor> {
  const [chosen, ...args] = wordsOf(setting)
  for (const name of chosen === undefined ? knownPrograms(env) : [chosen]) {
    const found = await which(expandHome(name), { path: env[pathName(env)], nothrow: true })
    if (found) return { program: resolve(found), args }
  }
  throw new Error(
    chosen === undefined
      ? `No editor was found. Set "Editor" in the settings to a command, ${EXAMPLE}`
      : `The setting "Editor" names ${chosen}, which is not a program that can be run.`,
  )
}

/** `file` is absolute, so it cannot be taken for an option. */
export function argumentsHere({ program, args }: Editor, file: string, line: number): string[] {
  const namesFile = args.some((arg) => arg.includes('{file}'))
  const words = namesFile ? args : [...args, ...(formOf(program)?.here ?? ['{file}'])]
  // In one pass, so that a placeholder in a file's name stays as it is.
  return words.map((word) => word.replace(/\{(file|line)\}/g, (_, name) => (name === 'file' ? file : `${line}`)))
}

export function argumentsFar({ program }: Editor, machine: string, file: string, line: number): string[] {
  const far = formOf(program)?.far
  if (far) return far(machine.replace(/^ssh:\/\//, ''), file, line)
  throw new Error(`${file} is on ${machine}, and ${program} cannot be asked to open it there. VS Code and Zed can.`)
}
