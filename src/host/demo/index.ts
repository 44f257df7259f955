import type { AgentSetup } from '../agents/agent'
import { Replay } from './replay'
import { STORIES } from './stories'

export function demoAgents(): (AgentSetup & { prompt: string })[] {
  return STORIES.map(({ name, folder, prompt, taskTools, script }) => ({
    name,
    prompt,
    isDemo: true,
    options: { folder, taskTools, askForList: true },
    launcher: ({ sessionId }, listener) => {
      const tools = [taskTools === 'tasks' ? 'TaskCreate' : 'TodoWrite']
      return Promise.resolve(new Replay(script().steps, { id: sessionId, tools }, listener))
    },
  }))
}
