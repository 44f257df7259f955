import { useEffect, useState } from 'react'
import type { LaunchPreview, RunnableKind } from '../../core/protocol/requests'
import { ask } from '../state/host'
import { useSetting } from '../state/settings'
import type { Choices } from './ChoiceFields'

/** Which Claude Code would run, and with what command. */
export function usePreview(kind: RunnableKind, choices: Choices, folder = ''): LaunchPreview | undefined {
  const [preview, setPreview] = useState<LaunchPreview>()
  const program = useSetting('claudeProgram')
  useEffect(() => {
    let isLatest = true
    ask({ type: 'preview-launch', kind, options: { ...choices, folder: folder || '.' } }).then(
      (answer) => isLatest && setPreview(answer),
      // A half-typed choice is no error yet. Starting reports it.
      () => {},
    )
    return () => void (isLatest = false)
  }, [kind, choices, folder, program])
  return preview
}
