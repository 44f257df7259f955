import type { Viewpoint } from '../tasks/headline'
import { LEAD, teammateName } from '../team/mail'
import type { AgentInfo } from './info'

/** An agent's own work carries its name only where others work beside it. */
export const selfName = ({ team, session }: AgentInfo) => (team ? LEAD : session?.memberId ? 'Main agent' : undefined)

/** Who a tab's agent is among the owners of its list. */
export function viewpointOf(info: AgentInfo): Viewpoint {
  const { memberId, link } = info.session ?? {}
  const isLead = info.team !== undefined || link?.scope === 'team'
  const names = memberId ? [teammateName(memberId) ?? []].flat() : [info.name, ...(isLead ? [LEAD] : [])]
  const members = info.team?.members.map(({ name }) => name) ?? []
  // A name that is both the tab's and a teammate's is the teammate's.
  const own = memberId ? names : names.filter((name) => name === LEAD || !members.includes(name))
  return { memberId, names: own, others: [...members, ...(link?.others ?? [])], mainName: selfName(info) }
}
