import { useUi } from '../state/ui'

export const openRewind = (agentId: string, entryId: number) =>
  useUi.setState({ act: { kind: 'rewind', agentId, entryId } })
