import type { AgentInfo, LinkInfo } from '../../core/api'
import type { ListName } from '../../core/claude/list-names'
import { useListNames } from '../launcher/useListNames'
import { tell } from '../state/host'

export function scopeLabel({ scope, namespaceId, teamName }: ListName): string {
  if (scope === 'session') return 'This session'
  return scope === 'team' ? `Team: ${teamName}` : `Shared: ${namespaceId}`
}

function ListPicker({ agentId, link }: { agentId: string; link: LinkInfo }) {
  const names = useListNames()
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
export function LinkNote({ info: { id, link } }: { info: AgentInfo }) {
  if (!link) return null
  const { reason, others, scope, isCertain, trouble } = link
  const company = others.length > 0 ? `Also on it: ${others.join(', ')}.` : 'No other agent that we can see is on it.'
  return (
    <div className="link-note">
      <p className="selectable">
        <span className="chip">{scopeLabel(link)}</span> {reason} {scope !== 'session' && company}{' '}
        {trouble && <span className="danger">{trouble}</span>}
      </p>
      {!isCertain && <ListPicker agentId={id} link={link} />}
    </div>
  )
}
