import { newTab, watchedTab } from './new-tabs'
import { DemoProject } from '../sources/demo/project'
import { replayOf } from '../sources/demo/replay'
import { STORIES, type Story } from '../sources/demo/stories'
import { TeamStage } from '../sources/demo/team-stage'
import { playTeam, TEAM_STORY } from '../sources/demo/team-story'
import type { View } from './tab'
import type { Tabs } from './tabs'

function startReplay(tabs: Tabs, view: View, { name, folder, prompt, taskTools, files, script }: Story) {
  const project = new DemoProject(files, view.env)
  const tools = [taskTools === 'tasks' ? 'TaskCreate' : 'TodoWrite']
  const replay = replayOf({ steps: script().steps, tools, folder: project.folder }, project.ready)
  const stored = { ...newTab('conversation', { folder, taskTools, askForList: true }, {}), name }
  const tab = tabs.open(stored, undefined, { replay, project, cleanUp: () => project.remove() })
  return { tab, started: tab.need('controls').send({ text: prompt }) }
}

/** A team exists only in files, so this one is watched in a throwaway Claude folder that is written as it plays. */
function startTeam(tabs: Tabs): void {
  const { name, folder } = TEAM_STORY
  const stage = new TeamStage(folder)
  const stored = { ...watchedTab(folder, {}), name, sessionId: stage.sessionId, claudeFolder: stage.claudeFolder }
  tabs.open(stored, undefined, { cleanUp: () => stage.close() }).source.load?.()
  // Closing the tab ends the play in mid-step.
  playTeam(stage).catch(() => {})
}

export async function startDemo(tabs: Tabs, view: View): Promise<void> {
  const replays = STORIES.map((story) => startReplay(tabs, view, story))
  startTeam(tabs)
  if (replays[0]) view.select(replays[0].tab)
  await Promise.all(replays.map(({ started }) => started))
}
