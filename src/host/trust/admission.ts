// On what terms an agent starts in a folder, given the answers so far.
import { dirname, join } from 'node:path'
import { asObject, parseJson } from '../../core/json'
import { ALLOW_RULE, type Finding } from '../../core/trust/findings'
import { NO_POLICY, trustedPolicy, type FolderPolicy } from '../../core/trust/policy'
import { claudeFolder, type Environment } from '../system/environment'
import { exists, objectIn } from '../system/files'
import { readSmallFile } from '../system/small-file'
import { coveringFolders, placeOf, type Place } from './place'
import { LOCAL_SETTINGS, reviewFolder, SETTINGS_FILES } from './review'
import type { TrustStore } from './trust-store'

export interface Destination {
  place: Place
  /** Where the agent will work, if in a worktree. */
  worktree?: string
  env: Environment
}

export interface Folders {
  folder: string
  worktreeFolder?: string
}

/** What Claude Code files a folder under. */
export const projectKey = (folder: string, platform = process.platform) =>
  platform === 'win32' ? folder.replaceAll('\\', '/') : folder

/** Claude Code's trust. `inherited`: its terminal would not ask, but over pipes it ignores the folder's permissions. */
async function trustInClaude({ place, env }: Destination): Promise<'recorded' | 'inherited' | undefined> {
  const { projects } = await objectIn(join(env.CLAUDE_CONFIG_DIR || dirname(claudeFolder(env)), '.claude.json'))
  const isTrusted = (folder: string) => asObject(asObject(projects)[projectKey(folder)]).hasTrustDialogAccepted === true
  if (isTrusted(place.project)) return 'recorded'
  // Trust in a parent stops at a repository.
  return (place.roots.length > 0 ? coveringFolders(place) : place.upwards).some(isTrusted) ? 'inherited' : undefined
}

async function settingsPaths({ place, worktree }: Destination): Promise<string[]> {
  const folder = worktree && (await exists(worktree)) ? worktree : place.folder
  return SETTINGS_FILES.map((path) => join(folder, path))
}

function textAt(path: string): string {
  const file = readSmallFile(path)
  return file !== 'absent' && 'text' in file ? file.text : ''
}

/** Undefined if nobody has answered for the folder. Our own answer beats Claude Code's. */
export async function knownPolicy(destination: Destination, store: TrustStore): Promise<FolderPolicy | undefined> {
  const answer = store.answerFor(destination.place)?.answer
  if (answer === 'restricted') return { ...NO_POLICY, isRestricted: true }
  const claudes = await trustInClaude(destination)
  if (claudes === 'recorded') return NO_POLICY
  if (!answer && !claudes) return undefined
  return trustedPolicy((await settingsPaths(destination)).map((path) => asObject(parseJson(textAt(path)))))
}

/** What the user must be asked about. */
export async function unseenFindings({ place, worktree, env }: Destination, store: TrustStore): Promise<Finding[]> {
  const isOwn = ({ file, kind, detail }: Finding) =>
    kind === ALLOW_RULE && file.replaceAll('\\', '/').endsWith(LOCAL_SETTINGS) && store.isOwnRule(place, detail)
  return (await reviewFolder(place, worktree, env)).filter((finding) => !isOwn(finding))
}

/** The settings files that the agent would read, and that are not JSON. Only newer versions say so themselves. */
export async function brokenSettingsFiles(destination: Destination, { isRestricted }: FolderPolicy): Promise<string[]> {
  const paths = [
    join(claudeFolder(destination.env), 'settings.json'),
    ...(isRestricted ? [] : await settingsPaths(destination)),
  ]
  return paths.filter((path) => {
    const text = textAt(path)
    return text.trim() !== '' && parseJson(text) === undefined
  })
}

/** Why the folder needs the trust question, if it does. For callers that have nobody to ask. */
export async function whyNeedsTrust({ folder, worktreeFolder }: Folders, env: Environment, store: TrustStore) {
  const destination = { place: await placeOf(folder, env), worktree: worktreeFolder, env }
  const findings = (await knownPolicy(destination, store)) ? [] : await unseenFindings(destination, store)
  if (findings.length === 0) return undefined
  const files = [...new Set(findings.map(({ file }) => file))].join(', ')
  return `${folder} is not trusted, and would run code or allow tools: see ${files}. To trust it, start an agent there with --trust, or answer in the window.`
}

/** Why nothing that the folder configures may run, if so. */
export async function whyNotTrusted(folders: Folders, env: Environment, store: TrustStore) {
  const isRestricted = store.answerFor(await placeOf(folders.folder, env))?.answer === 'restricted'
  return isRestricted
    ? `${folders.folder} is not trusted, so git is not run there.`
    : whyNeedsTrust(folders, env, store)
}
