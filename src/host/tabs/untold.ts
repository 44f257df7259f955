// The edits that an agent has not been told of wait in its tab, and go to it as one message.
import { isLiveTerminal } from '../../core/agent/status'
import { changesMade } from '../../core/steering/messages'
import type { Tab } from './tab'

/** Sends all that is untold, and then `latest`. If this rejects, what was untold still is. */
export async function sendUntold(tab: Tab, latest?: string): Promise<void> {
  const controls = tab.need('controls')
  const { untold, info } = tab
  const text = untold.length > 0 ? changesMade([...untold, latest ?? []].flat(), info.team !== undefined) : latest
  if (text === undefined) return
  // A terminal's dialog would drop a paste, or take it for an answer.
  if (isLiveTerminal(info) && info.status === 'needs-you') throw new Error('Its terminal waits for your answer.')
  // Taken before the wait, so that two clients cannot both send them.
  tab.untold = []
  await controls.send({ text }).catch((error: unknown) => {
    tab.untold = [...untold, ...tab.untold]
    throw error
  })
}
