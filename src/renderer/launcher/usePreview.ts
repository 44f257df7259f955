import { useCallback } from 'react'
import type { LaunchPreview } from '../../core/protocol/results'
import type { RunnableKind } from '../../core/agent/info'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import { useSetting } from '../state/settings'
import type { Choices } from './ChoiceFields'

/** Which Claude Code would run, and with what command. */
export function usePreview(kind: RunnableKind, choices: Choices, folder = ''): LaunchPreview | undefined {
  const program = useSetting('claudeProgram')
  const preview = useCallback(() => {
    // The host reads this setting itself, but a new one needs a new preview.
    void program
    const options = { ...choices, folder: folder || '.' }
    // A half-typed choice is no error yet. Starting reports it.
    return ask({ type: 'preview-launch', kind, options }).catch(() => undefined)
  }, [kind, choices, folder, program])
  return useLatestAnswer(preview)
}
