// Finds all that a folder would run or allow. Nothing of the folder's runs meanwhile.
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileBefore } from '../../core/log/diffs'
import { asObject, parseJson } from '../../core/json'
import { pathWithin } from '../../core/text'
import { foundInSchedule, foundInServers, foundInSettings, type Finding, type Found } from '../../core/trust/findings'
import { claudeFolder, homeIn, type Environment } from '../system/environment'
import { exists, namesIn, realFolder } from '../system/files'
import { readWithGit } from '../git/run-git'
import { readSmallFile } from '../system/small-file'
import { placeOf, type Place } from './place'
import { reviewRepository } from './repository'

const SHARED_SETTINGS = '.claude/settings.json'
export const LOCAL_SETTINGS = '.claude/settings.local.json'
export const SETTINGS_FILES = [SHARED_SETTINGS, LOCAL_SETTINGS]
const SCHEDULE = '.claude/scheduled_tasks.json'
const PROMPT_FOLDERS = ['.claude/skills', '.claude/commands', '.claude/agents']
/** Links can make a folder endless. */
const MAX_ENTRIES = 5_000

const cannotTell = (why: string): Found[] => [{ kind: 'Cannot be checked', detail: why }]
const objectIn = (text: string) => asObject(parseJson(text))

/** By a file's path from the folder that it configures. */
const READERS: [path: RegExp, read: (text: string) => Found[] | Promise<Found[]>][] = [
  [/^\.claude\/settings(\.local)?\.json$/i, (text) => foundInSettings(objectIn(text))],
  [/^\.claude\/scheduled_tasks\.json$/i, (text) => foundInSchedule(objectIn(text))],
  [/^\.mcp\.json$/i, (text) => foundInServers(objectIn(text))],
  [
    /^\.claude\/skills\/.*\.claude-plugin\/plugin\.json$/is,
    () => [{ kind: 'Plugin', detail: 'with any hooks and servers that it has' }],
  ],
  [
    /^\.claude\/(skills\/(.*\/)?SKILL|(commands|agents)\/.*)\.md$/is,
    // Loaded late: this reader brings a YAML parser, which most folders have no need of.
    async (text) => (await import('../../core/trust/prompt-files')).foundInPromptFile(text),
  ],
]

async function foundIn(path: string, load: () => FileBefore | Promise<FileBefore>): Promise<Found[]> {
  const read = READERS.find(([pattern]) => pattern.test(path))?.[1]
  const file = read ? await load() : 'absent'
  if (!read || file === 'absent') return []
  return 'text' in file ? read(file.text) : cannotTell(file.unreadable)
}

/** Every path in the folders of skills, commands and sub-agents. Undefined if there are too many. */
async function promptFilesIn(folder: string): Promise<string[] | undefined> {
  const paths = [...PROMPT_FOLDERS]
  for (const path of paths) {
    const isFolder = await stat(join(folder, path)).then(
      (stats) => stats.isDirectory(),
      () => false,
    )
    const names = isFolder ? await namesIn(join(folder, path)) : []
    for (const name of names) if (name !== 'node_modules' && name !== '.git') paths.push(`${path}/${name}`)
    if (paths.length > MAX_ENTRIES) return undefined
  }
  return paths
}

/** Claude Code takes servers and skills from every parent, and settings from the folder and its repository's root. */
async function reviewFiles({ folder: own, upwards, roots }: Place, env: Environment): Promise<Finding[]> {
  const usersOwn = await realFolder(claudeFolder(env))
  const home = await realFolder(homeIn(env))
  const findings: Finding[] = []
  for (const folder of new Set([...upwards, ...roots])) {
    const isUsers = join(folder, '.claude') === usersOwn || (folder === home && folder !== own)
    const settings =
      folder === own ? [...SETTINGS_FILES, SCHEDULE] : roots.includes(folder) ? [LOCAL_SETTINGS, SCHEDULE] : []
    const prompts = isUsers ? [] : await promptFilesIn(folder)
    const add = (path: string, found: Found[]) =>
      found.forEach((one) => findings.push({ ...one, file: join(folder, path) }))
    for (const path of [...(isUsers ? [] : settings), '.mcp.json', ...(prompts ?? [])]) {
      add(path, await foundIn(path, () => readSmallFile(join(folder, path))))
    }
    if (!prompts) add('.claude', cannotTell('it holds too many files'))
  }
  return findings
}

/** A new worktree has the files of a commit, which may differ from those in the folder. */
async function reviewCommit(root: string, ref: string, env: Environment): Promise<Finding[]> {
  const listing = await readWithGit(root, ['ls-tree', '-r', '-z', ref, '--', '.claude', '.mcp.json'], env)
  const findings: Finding[] = []
  for (const [, mode, id = '', path = ''] of (listing ?? '').matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    const load = async (): Promise<FileBefore> => {
      const text = await readWithGit(root, ['cat-file', 'blob', id], env)
      return text === undefined ? { unreadable: 'git cannot read it' } : { text: text.replace(/^\ufeff/, '') }
    }
    const found = mode === '120000' ? cannotTell('it is a link') : await foundIn(path, load)
    findings.push(...found.map((one) => ({ ...one, file: `${path}, in ${ref}` })))
  }
  return findings
}

async function reviewWorktree(worktree: string, { project }: Place, env: Environment): Promise<Finding[]> {
  const bases = (await exists(worktree)) ? [] : ['HEAD', 'origin/HEAD', 'origin/main', 'origin/master']
  const reviews = [
    reviewFiles(await placeOf(worktree, env), env),
    ...bases.map((ref) => reviewCommit(project, ref, env)),
  ]
  return (await Promise.all(reviews)).flat()
}

/** `worktree` is where the agent will work, if Claude Code is to make or reuse one. */
export async function reviewFolder(place: Place, worktree: string | undefined, env: Environment): Promise<Finding[]> {
  const reviews = await Promise.all([
    reviewFiles(place, env),
    reviewRepository(place.folder, worktree !== undefined, env),
    worktree ? reviewWorktree(worktree, place, env) : [],
  ])
  const distinct = new Map<string, Finding>()
  for (const { file, kind, detail } of reviews.flat()) {
    const key = `${kind}\0${detail}`
    if (!distinct.has(key)) distinct.set(key, { file: pathWithin(place.folder, file), kind, detail })
  }
  return [...distinct.values()]
}
