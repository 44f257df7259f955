import { connect } from '../host/server/connect'
import { Host, type HostOptions } from '../host/server/host'
import { HostClient } from './host-client'

/** Starts a host in this process, and connects to it. */
export function startHost(options: HostOptions): HostClient {
  const host = new Host(options)
  return new HostClient((receive) => connect(host, receive))
}
