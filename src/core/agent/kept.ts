// Which agents outlive the window.
import { isolated } from '../invisibles'
import { groupBy } from '../group-by'
import { commandLine, oneLine } from '../text'
import { labelOf, type AgentInfo } from './info'
import { hasOwnPrograms, hasWorkToLose } from './status'

const outlivesWindow = ({ isKept, machine }: AgentInfo) => isKept === true || machine !== undefined

/** Whether quitting would cut its work short, or what the user runs beside it. */
export const endsWithWindow = (agent: AgentInfo) =>
  !outlivesWindow(agent) && agent.lastHeardAt === undefined && (hasWorkToLose(agent) || hasOwnPrograms(agent))

export const stopAllCommand = (machine?: string) =>
  commandLine(['taskdeck', 'agent', 'stop', '--all', ...(machine ? ['--host', machine] : [])])

/** What goes on after the window has closed, and how to stop it. Undefined if nothing does. */
export function keptRunningText(agents: AgentInfo[]): string | undefined {
  const running = agents.filter((agent) => agent.isConnected && !agent.isDemo && outlivesWindow(agent))
  const lines = [...groupBy(running, ({ machine }) => machine)].map(([machine, there]) => {
    const names = there.map((agent) => isolated(oneLine(labelOf(agent)))).join(', ')
    return `Still running${machine ? ` on ${machine}` : ''}: ${names}. To stop: ${stopAllCommand(machine)}`
  })
  return lines.join('\n') || undefined
}
