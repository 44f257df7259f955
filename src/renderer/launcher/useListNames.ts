import { useEffect, useState } from 'react'
import { ask } from '../state/host'

/** The shared lists that exist. */
export function useListNames(): string[] {
  const [names, setNames] = useState<string[]>([])
  useEffect(() => void ask({ type: 'list-names' }).then(setNames, () => {}), [])
  return names
}
