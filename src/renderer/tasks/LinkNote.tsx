import { isolated } from '../../core/invisibles'
import type { AgentInfo, LinkInfo } from '../../core/agent/info'
import type { ListName } from '../../core/formats/claude/list-names'
import type { Team } from '../../core/team/team'
import { THIS_MACHINE } from '../../core/protocol/links'
import { plural } from '../../core/text'
import { useListNames } from '../launcher/useListNames'
import { tell } from '../state/host'
import { useAgent } from '../state/host-state'

/** A team that has only its lead looks like a plain agent. */
export const isAlone = ({ scope }: ListName, team: Team | undefined) =>
  scope === 'session' || (scope === 'team' && !team)

export function scopeLabel(name: ListName, team: Team | undefined): string {
  if (isAlone(name, team)) return 'This session'
  const members = team && ` · ${plural(team.members.filter(({ hasLeft }) => !hasLeft).length, 'member')}`
  return `${name.scope === 'team' ? `Team: ${isolated(name.teamName ?? '')}` : `Shared: ${isolated(name.namespaceId ?? '')}`}${members ?? ''}`
}

function ListPicker({ agentId, link }: { agentId: string; link: LinkInfo }) {
  const names = useListNames(useAgent(agentId, ({ info }) => info.machine) ?? THIS_MACHINE)
  if (names.length === 0) return null
  return (
    <select
      className="field"
      aria-label="Pick its list"
      value={link.namespaceId ?? ''}
      onChange={({ target }) => void tell({ type: 'pick-list', agentId, listName: target.value })}
    >
      <option value="">{link.namespaceId ? 'None: use its transcript' : 'Pick its list…'}</option>
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  )
}

/** Why this list belongs to this agent, and who else is on it. */
export function LinkNote({ info: { id, session, team, run } }: { info: AgentInfo }) {
  const link = session?.link
  if (!link) return null
  const { reason, others, scope, isCertain, trouble } = link
  // Workers have lists of their own, but work on this one's tasks.
  const nobody = run && run.acts.length > 0 ? '' : 'No other agent that we can see is on it.'
  const otherAgents = others.length > 0 ? `Also on it: ${others.join(', ')}.` : nobody
  return (
    <div className="link-note">
      <p className="selectable">
        <span className="chip">{scopeLabel(link, team)}</span>{' '}
        {scope === 'team' && !team ? 'It is named after this session.' : reason} {scope === 'namespace' && otherAgents}{' '}
        {trouble && <span className="danger">{trouble}</span>}
      </p>
      {!isCertain && <ListPicker agentId={id} link={link} />}
    </div>
  )
}
