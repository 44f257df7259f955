import type { Settings } from '../../core/settings/schema'
import { tell } from './host'
import { useWorkspace } from './workspace'

export const currentSettings = () => useWorkspace.getState().settings

export function useSetting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return useWorkspace(({ settings }) => settings[name])
}

export const changeSettings = (change: Partial<Settings>) => tell({ type: 'change-settings', change })
