import { ChevronRight } from 'lucide-react'
import type { ListSummary } from '../../core/tasks/unfinished'
import { STATUS_WORDS } from '../../core/agent/status'
import { fraction } from '../../core/tasks/progress'
import { StateIcon } from '../common/StateIcon'
import type { Item } from './items'

const sameDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const otherDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })
const when = (time: number) =>
  (new Date(time).toDateString() === new Date().toDateString() ? sameDay : otherDay).format(time)
const projectOf = (folder: string) => folder.split(/[\\/]/).findLast(Boolean) ?? folder

export function ItemRow({ item, summary }: { item: Item; summary?: ListSummary }) {
  const title = <span className="truncate">{item.title}</span>
  if (item.kind === 'command') {
    return (
      <>
        <ChevronRight size={14} className="muted" aria-hidden /> {title} {item.keys && <kbd>{item.keys}</kbd>}
      </>
    )
  }
  if (item.kind === 'task') {
    return (
      <>
        <StateIcon state={item.state} /> {title} <span className="item-state">{item.stateText}</span>{' '}
        <span className="item-detail truncate">Task of {item.agentName}</span>
      </>
    )
  }

  const where =
    item.kind === 'agent' ? 'open' : item.status === 'ended' ? when(item.session.changedAt) : 'started elsewhere'
  return (
    <>
      <StateIcon state={item.status} /> {title}{' '}
      <span className="item-state" data-status={item.status}>
        {STATUS_WORDS[item.status]} {summary && fraction(summary)}
      </span>{' '}
      <span className="item-detail truncate">
        {[projectOf(item.folder), where, summary?.currentTask].filter(Boolean).join(' · ')}
      </span>
    </>
  )
}
