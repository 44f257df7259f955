// Where the list id comes from. A settings file's `env` beats the process environment, and is reloaded when it changes.
import { join, resolve } from 'node:path'
import { LIST_VARIABLE } from '../../core/formats/claude/list-names'
import { asObject, asText, parseJson } from '../../core/json'
import type { RunningSession } from '../claude/running-sessions'
import { jsonIn, objectIn } from '../system/files'
import { procFields } from '../system/processes'

/** The list id that a process was launched with. An empty value cancels any from a weaker source. */
export interface Launched {
  byFlag?: string
  byEnvironment?: string
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

export const managedFolder = (platform = process.platform) => MANAGED_FOLDERS[platform] ?? '/etc/claude-code'

const listIdIn = (settings: unknown) => asText(asObject(asObject(settings).env)[LIST_VARIABLE])

export async function listSetting(claudeFolder: string, folder: string, launched: Launched | undefined) {
  const inFile = async (...path: string[]) => listIdIn(await jsonIn(join(...path)))
  const inProject = async (name: string) => (folder ? inFile(folder, '.claude', name) : undefined)
  const strongestFirst = [
    { name: await inFile(managedFolder(), 'managed-settings.json'), origin: 'in managed settings' },
    { name: launched?.byFlag, origin: 'at launch' },
    { name: await inProject('settings.local.json'), origin: 'in .claude/settings.local.json' },
    { name: await inProject('settings.json'), origin: "in the project's .claude/settings.json" },
    { name: await inFile(claudeFolder, 'settings.json'), origin: 'in your Claude settings' },
    { name: launched?.byEnvironment, origin: 'in its environment' },
  ]
  const { name, origin } = strongestFirst.find((source) => source.name !== undefined) ?? {}
  return name?.trim() ? { name, origin } : undefined
}

/** A background session gets a process that was started beforehand, so its flags are only in its job's file. */
async function argumentsOf(claudeFolder: string, { pid, background }: RunningSession): Promise<string[]> {
  if (!background) return (await procFields(pid, 'cmdline')) ?? []
  const { respawnFlags } = await objectIn(join(claudeFolder, 'jobs', background.jobId, 'state.json'))
  return Array.isArray(respawnFlags) ? respawnFlags.map(String) : []
}

/** Takes the list id, and nothing else, from a process that is not ours. Undefined where the system does not allow it. */
export async function launchOf(
  claudeFolder: string,
  running: RunningSession,
  folder: string,
  platform = process.platform,
): Promise<Launched | undefined> {
  const variables = await procFields(running.pid, 'environ')
  if (!variables?.some((variable) => variable.includes('='))) return undefined
  const args = (await argumentsOf(claudeFolder, running)).flatMap((arg) => arg.split(/(?<=^--settings)=/))
  const settings = args.includes('--settings') ? (args[args.lastIndexOf('--settings') + 1] ?? '') : undefined
  const given = settings && (parseJson(settings) ?? (await jsonIn(resolve(folder, settings))))
  // `ps` does not show where an argument ends, so settings that cannot be read may yet name a list.
  if (settings && given === undefined && platform === 'darwin') return undefined
  return {
    byEnvironment: variables
      .find((variable) => variable.startsWith(`${LIST_VARIABLE}=`))
      ?.slice(LIST_VARIABLE.length + 1),
    byFlag: settings && listIdIn(given),
  }
}
