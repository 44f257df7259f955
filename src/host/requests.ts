import { requestSchema, type Reply, type Request } from '../core/api'
import { messageOf, oneLine } from '../core/text'
import { previewLaunch } from './agents/claude-process'
import type { Environment } from './claude/environment'
import { checkFolder, expandFolder } from './folders'
import type { Workspace } from './workspace'

type AgentRequest = Extract<Request, { agentId: string }>

function actOnAgent(workspace: Workspace, request: AgentRequest): void {
  const agent = workspace.agent(request.agentId)
  switch (request.type) {
    case 'select':
      return workspace.select(agent.id)
    case 'move':
      return workspace.move(agent.id, request.index)
    case 'close':
      return workspace.close(agent.id)
    case 'send':
      return workspace.send(agent.id, request.text)
    case 'rename':
      return void (agent.name = oneLine(request.name) || agent.name)
    case 'save-draft':
      return void (agent.draft = request.text)
    case 'ask-for-list':
      return agent.askForList()
    case 'answer':
      return agent.answer(request.requestId, request.answer)
    case 'interrupt':
      return agent.control({ subtype: 'interrupt' })
    case 'set-model':
      return agent.control({ subtype: 'set_model', model: request.model })
    case 'set-mode':
      return agent.control({ subtype: 'set_permission_mode', mode: request.mode })
    case 'resume':
      return agent.resume()
  }
}

async function act(workspace: Workspace, env: Environment, request: Request): Promise<unknown> {
  switch (request.type) {
    case 'snapshot':
      return workspace.feed.snapshot()
    case 'preview-launch':
      return previewLaunch(request.options, env)
    case 'start': {
      const folder = expandFolder(request.options.folder)
      await checkFolder(folder)
      return workspace.start({ ...request.options, folder }, env, request.prompt)
    }
    case 'start-demo':
      return workspace.startDemo()
    case 'dismiss-notices':
      return void (workspace.notices = [])
    default:
      actOnAgent(workspace, request)
      return workspace.feed.touch(request.agentId)
  }
}

/** Checks a request from a window and carries it out. Its changes go out before its reply. */
export async function handleRequest(workspace: Workspace, env: Environment, received: unknown): Promise<Reply> {
  const { data: request, error } = requestSchema.safeParse(received)
  if (!request) {
    const faults = error.issues.map(({ path, message }) => `${String(path.at(-1) ?? 'request')}: ${message}`)
    return { error: `Invalid ${faults.join('; ')}.` }
  }
  try {
    return { result: (await act(workspace, env, request)) ?? null }
  } catch (thrown) {
    return { error: messageOf(thrown) }
  } finally {
    workspace.feed.flush()
  }
}
