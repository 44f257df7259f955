import type { MouseEvent } from 'react'
import { whyNoList } from '../../core/agent/empty-reason'
import { leftBehind } from '../../core/tasks/unfinished'
import { plural } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import { focusPrompt } from '../common/focus'
import { tell } from '../state/host'

/** What can be done about an agent that has no list. */
export function ListOffers({ info, lists, className }: AgentProps & { className: string }) {
  if (!whyNoList(info).canAsk) return null
  const unfinished = leftBehind(lists).length
  const offer = (type: 'ask-for-list' | 'carry-on') => (event: MouseEvent) => {
    event.stopPropagation()
    void tell({ type, agentId: info.id })
    focusPrompt()
  }
  return (
    <>
      {unfinished > 0 && (
        <button className={className} onClick={offer('carry-on')}>
          Carry on {plural(unfinished, 'unfinished task')}
        </button>
      )}
      <button className={className} onClick={offer('ask-for-list')}>
        Ask for a list
      </button>
    </>
  )
}
