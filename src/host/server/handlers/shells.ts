// Requests for what the user runs beside an agent.
import type { Tab } from '../../tabs/tab'
import type { Handlers } from './handler'

/** Where the agent works now. */
async function folderOf({ isDemo, isRunning, source, info }: Tab): Promise<string> {
  if (isDemo) throw new Error('A demo has no folder to run anything in.')
  const session = isRunning ? source.claude?.session : undefined
  return (await session?.currentFolder()) ?? info.facts.workFolder ?? info.folder
}

export const SHELL_HANDLERS = {
  async 'open-shell'({ agentId }, { tabs, client }) {
    const folder = await folderOf(tabs.get(agentId))
    await tabs.get(agentId).shell.open(folder, client.env)
  },
  'close-shell': ({ agentId }, { tabs }) => tabs.get(agentId).shell.close(),
  async 'run-typed'({ agentId, command }, { host, tabs, client }) {
    const folder = await folderOf(tabs.get(agentId))
    const { typed, info } = tabs.get(agentId)
    if (!typed || info.kind === 'terminal')
      throw new Error('Only a Conversation takes commands. In a Terminal, type it there.')
    host.services.recents.addMessage(`!${command}`)
    typed.run(command, folder, client.env)
  },
  async 'drop-typed'({ agentId, commandId, isRunning }, { tabs }) {
    const { typed } = tabs.get(agentId)
    if (isRunning) await typed?.stop(commandId)
    else typed?.discard(commandId)
  },
} satisfies Partial<Handlers>
