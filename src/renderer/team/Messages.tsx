import { ArrowRight } from 'lucide-react'
import { withoutDirectionControls } from '../../core/invisibles'
import { timeFormat } from '../common/time-format'
import type { ViewProps } from '../tasks/placed'
import { OwnerBadge } from './OwnerBadge'

const clock = timeFormat({ timeStyle: 'medium' })

export function Messages({ info: { team }, view: { owner, filter } }: Pick<ViewProps, 'info' | 'view'>) {
  const messages = team?.messages ?? []
  const wanted = filter.trim().toLowerCase()
  const shown = messages.filter(
    ({ from, to, text }) =>
      (!owner || [from, to].includes(owner) || to === '*') && `${from} ${to} ${text}`.toLowerCase().includes(wanted),
  )
  return (
    <div className="team-messages" role="group" aria-label="Messages between members" tabIndex={0} data-takes-keys>
      {shown.length === 0 && (
        <p className="overlay-empty muted">
          {messages.length > 0 ? 'No message matches.' : 'The transcripts hold no messages yet.'}
        </p>
      )}
      <ol className="selectable">
        {shown.map(({ from, to, text, at }, index) => (
          <li key={index}>
            <time className="muted">{at !== undefined && clock(at)}</time>{' '}
            <span className="message-route">
              <OwnerBadge name={from} team={team} /> <ArrowRight size={12} className="muted" aria-label="to" />{' '}
              {to === '*' ? 'everyone' : <OwnerBadge name={to} team={team} />}
            </span>{' '}
            <p className="prose">{withoutDirectionControls(text)}</p>
          </li>
        ))}
      </ol>
    </div>
  )
}
