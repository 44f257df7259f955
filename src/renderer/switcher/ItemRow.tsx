import { ChevronRight, Ellipsis, ListChecks, MessageSquare } from 'lucide-react'
import type { ListSummary } from '../../core/tasks/unfinished'
import { hasReplied } from '../../core/agent/news'
import { STATUS_WORDS } from '../../core/agent/status'
import { fraction } from '../../core/tasks/progress'
import { plural } from '../../core/text'
import { shortTime } from '../common/short-time'
import { StateIcon } from '../common/StateIcon'
import type { Row } from './find-rows'

const projectOf = (folder: string) => folder.split(/[\\/]/).findLast(Boolean) ?? folder
const NOUNS = { session: 'session', list: 'MCP list', task: 'task' }

export function ItemRow({ item, summary }: { item: Row; summary?: ListSummary }) {
  if (item.kind === 'more') {
    return (
      <>
        <Ellipsis size={14} className="muted" aria-hidden />{' '}
        <span className="muted">{plural(item.count, `more ${NOUNS[item.of]}`)}</span>
      </>
    )
  }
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
  if (item.kind === 'said') {
    return (
      <>
        <MessageSquare size={14} className="muted" aria-hidden /> {title} <span className="item-state" />{' '}
        <span className="item-detail truncate">
          {item.isByUser ? 'Your message to' : 'Reply of'} {item.agentName}
        </span>
      </>
    )
  }
  if (item.kind === 'list') {
    const { client, changedAt, summary: progress } = item.list
    return (
      <>
        <ListChecks size={14} className="muted" aria-hidden /> {title}{' '}
        <span className="item-state">{progress && fraction(progress)}</span>{' '}
        <span className="item-detail truncate">
          {[client ? `MCP list of ${client}` : 'MCP list', shortTime(changedAt), item.task].filter(Boolean).join(' · ')}
        </span>
      </>
    )
  }

  const origin = item.isBackground ? 'background session' : item.kind === 'session' && 'started elsewhere'
  const where =
    item.kind === 'agent' ? [origin, 'open'] : [item.status === 'ended' ? shortTime(item.session.changedAt) : origin]
  const { machine } = item.kind === 'agent' ? item.info : item.session
  const isOutOfReach = item.kind === 'agent' && item.info.lastHeardAt !== undefined
  const isReplied = item.kind === 'agent' && hasReplied(item.info)
  return (
    <>
      <StateIcon state={isOutOfReach ? 'unknown' : isReplied ? 'replied' : item.status} /> {title}{' '}
      <span className="item-state" data-status={item.status}>
        {isOutOfReach ? 'out of reach' : isReplied ? 'replied' : STATUS_WORDS[item.status]}{' '}
        {summary && fraction(summary)}
      </span>{' '}
      <span className="item-detail truncate">
        {[machine, projectOf(item.folder), ...where, summary?.currentTask].filter(Boolean).join(' · ')}
      </span>
    </>
  )
}
