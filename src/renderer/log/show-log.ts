import { ask } from '../state/host'

/**
 * Asks for the page before an entry, by default the last page. Resolves to whether the host agreed. A refusal is not
 * shown: it means that the link is down or the tab has closed, and the person can see either.
 */
export const showLog = (agentId: string, before?: number): Promise<boolean> =>
  ask({ type: 'show-log', agentId, before }).then(
    () => true,
    () => false,
  )
