import { useCallback } from 'react'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'

/** The shared lists that exist on that machine, once there is one to ask. */
export function useListNames(machine: string | undefined): string[] {
  const list = useCallback(
    async () => (machine === undefined ? [] : ask({ type: 'list-names', machine }).catch(() => [])),
    [machine],
  )
  return useLatestAnswer(list) ?? []
}
