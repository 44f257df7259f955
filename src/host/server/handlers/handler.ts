import type { FieldsOf, RequestType, ResultOf } from '../../../core/protocol/requests'
import type { Tab } from '../../tabs/tab'
import type { Tabs } from '../../tabs/tabs'
import type { Client } from '../client'
import type { Host } from '../host'

export interface Caller {
  host: Host
  tabs: Tabs
  /** The client that made the request. */
  client: Client
}

/** The tab, for a request that may resume its agent. That then gets the caller's environment. */
export function tabToResume(agentId: string, { tabs, client }: Caller): Tab {
  const tab = tabs.get(agentId)
  tab.mayBeStartedBy(client)
  return tab
}

/** A handler gets checked fields. To refuse, it throws a plain `Error` whose message is for the user. */
export type Handlers = {
  [Type in RequestType]: (fields: FieldsOf<Type>, caller: Caller) => ResultOf<Type> | Promise<ResultOf<Type>>
}
