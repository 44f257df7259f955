import { useCallback } from 'react'
import { THIS_MACHINE } from '../../core/protocol/links'
import type { LaunchPreview } from '../../core/protocol/results'
import type { RunnableKind } from '../../core/agent/info'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import { useSetting } from '../state/settings'
import type { Choices } from './ChoiceFields'

/** Which Claude Code would run, and with what command. A null `machine` is one that cannot be asked yet. */
export function usePreview(
  kind: RunnableKind,
  choices: Choices,
  folder = '',
  machine: string | null = THIS_MACHINE,
): LaunchPreview | undefined {
  const program = useSetting('claudeProgram')
  const preview = useCallback(() => {
    // The host reads this setting itself, but a new one needs a new preview.
    void program
    if (machine === null) return Promise.resolve(undefined)
    const options = { ...choices, folder: folder || '.' }
    // A half-typed choice is no error yet. Starting reports it.
    return ask({ type: 'preview-launch', machine, kind, options }).catch(() => undefined)
  }, [kind, choices, folder, machine, program])
  return useLatestAnswer(preview)
}
