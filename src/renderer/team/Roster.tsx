import type { SessionInfo } from '../../core/agent/info'
import { canStart } from '../../core/steering/holdups'
import { activityOf } from '../../core/tasks/model'
import { fraction } from '../../core/tasks/progress'
import { LEAD, teammateId } from '../../core/team/mail'
import type { Team } from '../../core/team/team'
import { StateIcon } from '../common/StateIcon'
import { progressAmong, type Placed } from '../tasks/placed'
import { OwnerBadge } from './OwnerBadge'

/** A larger team gives each member less room, so that the tasks keep theirs. */
const MAX_SMALL_TEAM = 4

interface Props {
  team: Team
  asker: SessionInfo['asker']
  tasks: Placed[]
  onJump: (memberId: string | undefined) => void
}

function doingOf({ name, state, action }: Team['members'][number], { asker, tasks }: Props): string {
  const inHand = tasks.find(({ owner, standing }) => owner === name && standing.task.status === 'in_progress')?.standing
    .task
  const open = tasks.find(({ owner, standing }) => (owner ?? name) === name && canStart(standing))?.standing.task
  switch (state) {
    case 'working':
      return inHand ? activityOf(inHand) : `Working${action ? `: ${action}` : ''}`
    case 'needs-you':
      return asker ? `Needs you: ${asker.action}` : 'Needs you'
    case 'idle':
      if (inHand) return `Idle, with task ${inHand.id} in progress`
      return open && name !== LEAD ? `Idle, could take task ${open.id}` : 'Idle'
    case 'left':
      return 'Has left the team'
    case 'ended':
      return 'Ended'
    case 'unknown':
      return 'Cannot tell what it is doing'
  }
}

export function Roster(props: Props) {
  const { team, tasks, onJump } = props
  return (
    <ul className="roster" aria-label="Team" data-large={team.members.length > MAX_SMALL_TEAM || undefined}>
      {team.members.map((member) => {
        const { name, state, role, job, model } = member
        const progress = progressAmong(tasks.filter(({ owner }) => owner === name))
        const activity = doingOf(member, props)
        const about = [name === LEAD ? 'Lead' : job, name !== LEAD && role, model].filter(Boolean).join(' · ')
        return (
          <li key={name}>
            <button
              data-state={state}
              title={`${activity}\n${about}`}
              onClick={() => onJump(name === LEAD ? undefined : teammateId(name))}
            >
              <span>
                <OwnerBadge name={name} team={team} /> <span className="member-count">{fraction(progress)}</span>
              </span>{' '}
              <span>
                <StateIcon state={state} /> <span className="member-activity truncate">{activity}</span>
              </span>{' '}
              <span className="member-about truncate">{about}</span>
            </button>
          </li>
        )
      })}
    </ul>
  )
}
