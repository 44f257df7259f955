import type { Settings } from '../../core/settings/schema'
import { tell } from './host'
import { useHostState } from './host-state'

export const currentSettings = () => useHostState.getState().settings

export function useSetting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return useHostState(({ settings }) => settings[name])
}

export const changeSettings = (change: Partial<Settings>) => tell({ type: 'change-settings', change })
