import type { LaunchOptions } from '../../core/claude/launch'
import type { Launcher } from '../agents/piped-process'
import { Replay } from './replay'
import { STORIES } from './stories'

export function demoAgents(): { name: string; prompt: string; options: LaunchOptions; replay: Launcher }[] {
  return STORIES.map(({ name, folder, prompt, taskTools, script }) => ({
    name,
    prompt,
    options: { folder, taskTools, askForList: true },
    replay: ({ sessionId }, listener) => {
      const tools = [taskTools === 'tasks' ? 'TaskCreate' : 'TodoWrite']
      return Promise.resolve(new Replay(script().steps, { id: sessionId, tools }, listener))
    },
  }))
}
