import './team.css'
import type { CSSProperties } from 'react'
import { withoutDirectionControls } from '../../core/invisibles'
import { LEAD } from '../../core/team/mail'
import type { Team } from '../../core/team/team'
import { useAgentId } from '../agent/agent-id'
import { Spoken } from '../common/Spoken'
import { agentsOf, useAgent, useHostState } from '../state/host-state'

/** The colours that Claude Code gives teammates, as hues. */
const HUES = new Map(
  Object.entries({ blue: 255, green: 150, yellow: 95, pink: 345, orange: 55, cyan: 205, red: 22, purple: 300 }),
)

/** A teammate has its colour from Claude Code. Any other name always gives the same one. */
export function ownerStyle(name: string, team: Team | undefined): CSSProperties {
  const color = name === LEAD ? 'purple' : team?.members.find((member) => member.name === name)?.color
  const hash = [...name].reduce((sum, char) => (sum * 31 + (char.codePointAt(0) ?? 0)) % 9973, 7)
  return { '--hue': HUES.get(color ?? '') ?? (hash * 137) % 360 } as CSSProperties
}

interface Props {
  name: string
  team: Team | undefined
}

/** An owner that is a tab goes by that tab's title. */
export function OwnerBadge({ name, team }: Props) {
  const isMember = team?.members.some((member) => member.name === name)
  const title = useHostState((state) =>
    isMember ? undefined : agentsOf(state).find(({ info }) => info.name === name)?.info.title,
  )
  return (
    <span className="chip owner-badge truncate" style={ownerStyle(name, team)} title={name}>
      {withoutDirectionControls(title ?? name)}
    </span>
  )
}

/** On a task. That it is the agent's own goes without saying, except to a screen reader. */
export function TaskOwner({ name, team }: Props) {
  const isOwn = useAgent(useAgentId(), ({ info }) => !team && info.name === name)
  return isOwn ? <Spoken text={name} /> : <OwnerBadge name={name} team={team} />
}
