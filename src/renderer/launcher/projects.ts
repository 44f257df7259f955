// The launcher remembers its choices for each project.
import { sameJson } from '../../core/json'
import { modeName } from '../../core/launch/modes'
import type { Settings } from '../../core/settings/schema'
import { changeSettings, currentSettings } from '../state/settings'
import type { Choices } from './ChoiceFields'

const MAX_PROJECTS = 50

export interface Setup {
  runAs: Settings['runAs'] | 'team' | 'command'
  choices: Choices
}

type Project = Settings['projects'][number]
export type Place = Pick<Project, 'machine' | 'folder'>

/** A root keeps its slash: `C:` alone means the current folder on that drive. */
export const withoutLastSlash = (folder: string) => folder.trim().replace(/(?<=.)(?<!^[a-z]:)[\\/]+$/i, '')
const isAt = (place: Place) => (project: Project) =>
  project.machine === place.machine && project.folder === place.folder

export function setupOf(place: Place, settings: Settings): Setup {
  const { runAs, launch } = settings.projects.find(isAt(place)) ?? settings
  return { runAs: 'teams' in launch && launch.teams ? 'team' : runAs, choices: launch }
}

/** A project on this machine with the usual choices is not kept, so that it follows the settings. A worktree is for one job. */
export function remember(place: Place, runAs: Project['runAs'], { worktree: _, ...launch }: Choices): void {
  const settings = currentSettings()
  const isUsual = !place.machine && runAs === settings.runAs && sameJson(launch, settings.launch)
  const others = settings.projects.filter((project) => !isAt(place)(project))
  const projects = isUsual ? others : [{ ...place, runAs, launch }, ...others].slice(0, MAX_PROJECTS)
  if (!sameJson(projects, settings.projects)) void changeSettings({ projects })
}

const KINDS = { conversation: undefined, terminal: 'Terminal', team: 'Team lead', command: 'Command' }
const TASK_TOOLS = { tasks: undefined, todos: 'TodoWrite', unchanged: 'no task tools' }

/** All that is out of the ordinary, so that nothing starts on a choice that is out of sight. */
export function summaryOf(machine: string, { runAs, choices }: Setup): string {
  const { model, effort, mode, taskTools, listName, worktree, extraArguments, checkpoints } = choices
  const ofClaude = [
    model,
    effort && `${effort} effort`,
    mode && modeName(mode),
    TASK_TOOLS[taskTools],
    listName && `list ${listName}`,
    worktree && `worktree ${worktree}`,
    checkpoints === false && 'no checkpoints',
    extraArguments,
  ]
  return [machine && `on ${machine}`, KINDS[runAs], ...(runAs === 'command' ? [] : ofClaude)]
    .filter(Boolean)
    .join(' · ')
}
