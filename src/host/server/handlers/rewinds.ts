// Requests that go back to one of the user's messages.
import { fork } from '../../tabs/forking'
import { previewRewind, rewind } from '../../tabs/rewinding'
import type { Tab } from '../../tabs/tab'
import type { Handlers } from './handler'

/** Gives a function that does one piece of work for a tab at a time. A message that comes again gets its first answer. */
function oncePerMessage<Result>() {
  const latest = new WeakMap<Tab, { messageId?: string; result: Promise<Result>; isOver?: boolean }>()
  return (tab: Tab, messageId: string | undefined, work: () => Promise<Result>): Promise<Result> => {
    const last = latest.get(tab)
    if (last && messageId !== undefined && last.messageId === messageId) return last.result
    if (last && !last.isOver) throw new Error(`${tab.name} is going back to a message already.`)
    const result = work()
    latest.set(tab, { messageId, result })
    result.then(
      () => latest.set(tab, { messageId, result, isOver: true }),
      () => latest.delete(tab),
    )
    return result
  }
}

const rewindOnce = oncePerMessage<void>()
const forkOnce = oncePerMessage<string>()

export const REWIND_HANDLERS = {
  'preview-rewind': ({ agentId, entryId }, { tabs }) => previewRewind(tabs.get(agentId), entryId),
  rewind(wanted, { tabs, client }) {
    const tab = tabs.get(wanted.agentId)
    return rewindOnce(tab, wanted.messageId, () => rewind(tabs, tab, client, wanted))
  },
  fork(wanted, { tabs, client }) {
    const tab = tabs.get(wanted.agentId)
    return forkOnce(tab, wanted.messageId, () => fork(tabs, tab, client, wanted))
  },
} satisfies Partial<Handlers>
