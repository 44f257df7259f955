import { farMessageSchema } from '../core/protocol/check'
import { HostClient } from './host-client'
import { openSsh } from './ssh/open-ssh'

/** Reaches the host on another machine, and starts it if none runs. Its greeting must bring no environment. */
export async function clientOfFarHost(...target: Parameters<typeof openSsh>): Promise<HostClient> {
  return new HostClient(await openSsh(...target), (received) => farMessageSchema.safeParse(received).success)
}
