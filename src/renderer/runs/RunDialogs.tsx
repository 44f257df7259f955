import { useEffect } from 'react'
import { useAgent } from '../state/host-state'
import { LimitsDialog } from './LimitsDialog'
import { closeRunDialog, useRunDialog } from './open'
import { RunSheet } from './RunSheet'

export function RunDialogs() {
  const { shown } = useRunDialog()
  const info = useAgent(shown?.agentId ?? '', (agent) => agent.info)
  const isOrphaned = shown !== undefined && !info
  useEffect(() => void (isOrphaned && closeRunDialog()), [isOrphaned])
  if (!shown || !info) return null
  if (shown.kind === 'sheet') return <RunSheet info={info} listId={shown.listId} />
  return info.run && <LimitsDialog agentId={info.id} run={info.run} />
}
