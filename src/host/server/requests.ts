import { homedir } from 'node:os'
import { requestSchema, type Reply, type Request } from '../../core/protocol/requests'
import { traceOf } from '../../core/error-trace'
import { messageOf, oneLine } from '../../core/text'
import { NO_POLICY } from '../../core/trust/policy'
import { ClaudeAgent } from '../sources/claude/claude-source'
import { CommandAgent } from '../sources/command/command-source'
import { startDemo } from '../tabs/demo'
import { checkExtraArguments, previewLaunch } from '../sources/claude/launch'
import { checkFolder, expandFolder } from '../system/folders'
import { sessionTab, tabToWatch } from '../tabs/new-tabs'
import { completePath } from '../sources/claude/path-completions'
import { goToMember, goToOwner } from '../tabs/owners'
import { editTask, startOnTask } from '../tabs/steering'
import { knownPolicy } from '../trust/admission'
import { placeOf } from '../trust/place'
import type { Workspace } from './host'

type TerminalRequest = Extract<Request, { type: `${string}-terminal` | 'acknowledge-output' }>
type AgentRequest = Exclude<Extract<Request, { agentId: string }>, TerminalRequest>

const isForTerminal = (request: Request): request is TerminalRequest =>
  request.type.endsWith('-terminal') || request.type === 'acknowledge-output'

function actOnTerminal({ screen }: ClaudeAgent, request: TerminalRequest): void {
  switch (request.type) {
    case 'attach-terminal':
      return screen.attach()
    case 'write-terminal':
      return screen.pty?.write(request.data)
    case 'resize-terminal':
      return screen.resize(request.columns, request.rows)
    case 'acknowledge-output':
      return screen.acknowledge(request.length)
  }
}

/** To cancel the start of an agent that holds nothing yet is to close its tab. */
function answer(
  workspace: Workspace,
  agent: ClaudeAgent,
  { requestId, answer }: Extract<Request, { type: 'answer' }>,
): void {
  const { requests, outbox } = agent.info
  const cancelsStart = answer.type === 'deny' && requests.some(({ id, kind }) => id === requestId && kind === 'trust')
  const holdings = [outbox, agent.log.entries, agent.lists, agent.draft, agent.draftImages]
  if (cancelsStart && holdings.every(({ length }) => length === 0)) workspace.close(agent.id)
  else agent.answer(requestId, answer)
}

function actOnAgent(workspace: Workspace, request: AgentRequest): unknown {
  const agent = workspace.agent(request.agentId)
  switch (request.type) {
    case 'select':
      return workspace.select(agent.id)
    case 'move':
      return workspace.move(agent.id, request.index)
    case 'close':
      return workspace.close(agent.id)
    case 'rename':
      return void (agent.name = oneLine(request.name) || agent.name)
    case 'save-draft':
      if (request.images && agent instanceof ClaudeAgent) agent.draftImages = request.images
      return void (agent.draft = request.text ?? agent.draft)
    case 'read-call':
      return agent.log.detailOf(request.callId)
    case 'find-in-log':
      // It brings a Markdown parser, which the start has no need of.
      return import('./find-in-log').then(({ findInLog }) => findInLog(agent.log, request.text))
    case 'go-to-owner':
      return goToOwner(workspace, agent, request.listId, request.taskId)
  }
  if (agent instanceof CommandAgent && request.type === 'resume') return agent.run()
  if (agent instanceof CommandAgent && request.type === 'interrupt') return (agent.stop(), [])
  if (!(agent instanceof ClaudeAgent)) throw new Error(`${agent.name} takes no messages or edits.`)
  switch (request.type) {
    case 'send':
      return workspace.send(agent, request)
    case 'send-again':
      return agent.sendAgain(request.messageId)
    case 'take-back':
      return agent.takeBack(request.messageId)
    case 'reconnect-server':
      return agent.reconnectServer(request.name)
    case 'review-trust':
      return agent.reviewTrust()
    case 'complete-path':
      return completePath(agent, request.typed)
    case 'go-to-member':
      return goToMember(workspace, agent, request.memberId)
    case 'edit-task':
      return editTask(agent, request.listId, request.edit)
    case 'start-on-task':
      return startOnTask(workspace, agent, request.listId, request.taskId)
    case 'ask-for-list':
      return agent.askForList()
    case 'carry-on':
      return agent.carryOn()
    case 'pick-list':
      return agent.pickList(request.listName)
    case 'answer':
      return answer(workspace, agent, request)
    case 'interrupt':
      return agent.interrupt()
    case 'set-model':
      return agent.choose({ model: request.model })
    case 'set-mode':
      return agent.choose({ mode: request.mode })
    case 'resume':
      return agent.resume()
    case 'reopen':
      return agent.reopen(request.kind)
  }
}

async function act(workspace: Workspace, request: Exclude<Request, TerminalRequest>): Promise<unknown> {
  const { env, own, catalog, settings } = workspace
  switch (request.type) {
    case 'snapshot':
      for (const agent of workspace.claudeAgents) agent.detachScreen()
      return workspace.feed.snapshot()
    case 'preview-launch': {
      const { kind, options } = request
      checkExtraArguments(options.extraArguments)
      const place = await placeOf(expandFolder(options.folder))
      const policy = (await knownPolicy({ place, env }, workspace.trust)) ?? NO_POLICY
      return previewLaunch(kind, { options, env, own, policy, claudeProgram: settings.current.claudeProgram })
    }
    case 'forget-trust':
      return workspace.trust.set(request.folder, undefined)
    case 'start': {
      const folder = expandFolder(request.options.folder)
      await checkFolder(folder)
      return workspace.start(request.kind, { ...request.options, folder }, env, request.prompt)
    }
    case 'start-command': {
      const folder = expandFolder(request.folder)
      await checkFolder(folder)
      return workspace.run(folder, request.line, env)
    }
    case 'open-log':
      return void workspace.watch(await tabToWatch(request.path, homedir(), env), env)
    case 'start-demo':
      return startDemo(workspace)
    case 'dismiss-notices':
      return workspace.notices.dismiss()
    case 'change-settings':
      checkExtraArguments(request.change.launch?.extraArguments)
      return settings.change(request.change)
    case 'report-error':
      return workspace.errors.add(`In the window: ${request.trace}`)
    case 'list-names':
      return catalog.listNames()
    case 'list-sessions':
      return catalog.sessions(request.limit)
    case 'summarise-session':
      return catalog.summary(request.sessionId)
    case 'find-unfinished': {
      const found = await catalog.latestUnfinished(expandFolder(request.folder))
      return found && { ...found, contents: undefined }
    }
    case 'open-session': {
      const tab = await sessionTab(request.sessionId, env)
      if (!tab) throw new Error('Claude Code no longer has that session.')
      const agent = workspace.watch(tab, env)
      return request.resumeAs && agent instanceof ClaudeAgent ? agent.reopen(request.resumeAs) : undefined
    }
    default: {
      const result = await actOnAgent(workspace, request)
      workspace.touch(request.agentId, true)
      return result
    }
  }
}

/** Checks a request from a window and carries it out. Its changes go out before its reply. */
export async function handleRequest(workspace: Workspace, received: unknown): Promise<Reply> {
  const { data: request, error } = requestSchema.safeParse(received)
  if (!request) {
    const faults = error.issues.map(({ path, message }) => `${String(path.at(-1) ?? 'request')}: ${message}`)
    return { error: `Invalid ${faults.join('; ')}.` }
  }
  try {
    if (!isForTerminal(request))
      return { result: (await act(workspace, request).finally(() => workspace.feed.flush())) ?? null }
    // These come with every key and change no state. A tab that has just closed may still send some.
    const agent = workspace.claudeAgents.find(({ id }) => id === request.agentId)
    if (agent) actOnTerminal(agent, request)
    return { result: null }
  } catch (thrown) {
    // A plain `Error` is a refusal, which the person is shown. Any other kind is a fault of ours.
    if ((thrown as Error).name !== 'Error') workspace.errors.add(`In ${request.type}: ${traceOf(thrown)}`)
    return { error: messageOf(thrown) }
  }
}
