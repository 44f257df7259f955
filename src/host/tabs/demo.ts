import type { Launcher } from '../sources/claude/piped-process'
import { newTab, watchedTab } from './new-tabs'
import type { Workspace } from '../server/host'
import { Replay } from '../sources/demo/replay'
import { STORIES, type Story } from '../sources/demo/stories'
import { TeamStage } from '../sources/demo/team-stage'
import { playTeam, TEAM_STORY } from '../sources/demo/team-story'

function startReplay(workspace: Workspace, { name, folder, prompt, taskTools, script }: Story) {
  const tools = [taskTools === 'tasks' ? 'TaskCreate' : 'TodoWrite']
  const replay: Launcher = ({ sessionId }, listener) =>
    Promise.resolve(new Replay(script().steps, { id: sessionId, tools }, listener))
  const tab = { ...newTab('conversation', { folder, taskTools, askForList: true }, {}), name }
  const agent = workspace.add(workspace.make({ tab, env: {}, isDemo: true, replay }))
  return { agent, started: agent.send({ text: prompt }) }
}

/** A team exists only in files, so this one is watched in a throwaway Claude folder that is written as it plays. */
function startTeam(workspace: Workspace): void {
  const { name, folder } = TEAM_STORY
  const stage = new TeamStage(folder)
  const tab = { ...watchedTab(folder, {}), name, sessionId: stage.sessionId, claudeFolder: stage.claudeFolder }
  workspace.add(workspace.make({ tab, env: {}, isDemo: true, cleanUp: () => stage.close() })).load()
  // Closing the tab ends the play in mid-step.
  playTeam(stage).catch(() => {})
}

export async function startDemo(workspace: Workspace): Promise<void> {
  const replays = STORIES.map((story) => startReplay(workspace, story))
  startTeam(workspace)
  if (replays[0]) workspace.select(replays[0].agent.id)
  await Promise.all(replays.map(({ started }) => started))
}
