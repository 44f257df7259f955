// The edits that an agent has not been told of wait in its tab, and go to it as one message.
import { isLiveTerminal } from '../../core/agent/status'
import { changesMade } from '../../core/steering/messages'
import type { Tab } from './tab'

/** Sends a message that the person did not type. */
export async function sendOnBehalf(tab: Tab, text: string): Promise<void> {
  const { info } = tab
  // A terminal's dialog would drop a paste, or take it for an answer.
  if (isLiveTerminal(info) && info.status === 'needs-you') throw new Error('Its terminal waits for your answer.')
  await tab.need('controls').send({ text })
}

/** Sends all that is untold, and then `latest`. If this rejects, what was untold still is. */
export async function sendUntold(tab: Tab, latest?: string): Promise<void> {
  tab.need('controls')
  const { untold, info } = tab
  const text = untold.length > 0 ? changesMade([...untold, latest ?? []].flat(), info.team !== undefined) : latest
  if (text === undefined) return
  // Taken before the wait, so that two clients cannot both send them.
  tab.untold = []
  await sendOnBehalf(tab, text).catch((error: unknown) => {
    tab.untold = [...untold, ...tab.untold]
    throw error
  })
}
