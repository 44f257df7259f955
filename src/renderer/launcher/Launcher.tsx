import './launcher.css'
import '../common/dialog.css'
import { useEffect, useId, useState, type ReactNode } from 'react'
import type { LaunchPreview, RunnableKind } from '../../core/api'
import { EVERYDAY_MODES } from '../../core/claude/modes'
import { messageOf, shellWord } from '../../core/text'
import { refocusAfter } from '../commands/actions'
import { ProblemText } from '../common/ProblemText'
import { ask } from '../state/host'
import { closeDialog } from '../state/ui'
import { useShortFolder, useWorkspace } from '../state/workspace'
import { ChoiceFields, type Choices } from './ChoiceFields'
import { ContinueOffer } from './ContinueOffer'
import { FolderField } from './FolderField'

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) || word.endsWith('<new id>') ? word : shellWord(word))

const leave = () => refocusAfter(closeDialog)

function usePreview(kind: RunnableKind, choices: Choices): LaunchPreview | undefined {
  const [preview, setPreview] = useState<LaunchPreview>()
  useEffect(() => {
    let isLatest = true
    ask({ type: 'preview-launch', kind, options: { ...choices, folder: '.' } }).then(
      (answer) => isLatest && setPreview(answer),
      // A half-typed model is no error yet. Starting reports it.
      () => {},
    )
    return () => void (isLatest = false)
  }, [kind, choices])
  return preview
}

/** The form that starts an agent. `children` are the buttons that go beside its own. */
export function Launcher({ children }: { children: ReactNode }) {
  const shorten = useShortFolder()
  const [folder, setFolder] = useState(() => shorten(useWorkspace.getState().recentFolders[0] ?? ''))
  const [choices, setChoices] = useState<Choices>({ taskTools: 'tasks', askForList: true })
  const [error, setError] = useState<string>()
  const [isStarting, setStarting] = useState(false)
  const [runAs, setRunAs] = useState<RunnableKind | 'team'>('conversation')
  const kind = runAs === 'team' ? 'terminal' : runAs
  const preview = usePreview(kind, choices)
  const found = preview && 'command' in preview ? preview : undefined
  const id = useId()

  const chooseKind = (chosen: typeof runAs) => {
    setRunAs(chosen)
    // A team shares a Task list.
    setChoices({ ...choices, ...(chosen === 'team' ? { teams: true, taskTools: 'tasks' } : { teams: undefined }) })
  }

  const start = async () => {
    setStarting(true)
    try {
      await ask({ type: 'start', kind, options: { ...choices, folder } })
      leave()
    } catch (refusal) {
      setError(messageOf(refusal))
      setStarting(false)
    }
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        if (!isStarting) void start()
      }}
    >
      <div className="launcher-fields">
        <FolderField folder={folder} onChange={setFolder} />

        <ContinueOffer folder={folder} kind={kind} onOpened={leave} />

        <label htmlFor={id}>Run as</label>
        <select id={id} className="field" onChange={({ target }) => chooseKind(target.value as typeof runAs)}>
          <option value="conversation">Conversation</option>
          <option value="terminal">Terminal (Claude Code's own interface)</option>
          <option value="team">Team lead (a Terminal that can start teammates)</option>
        </select>

        <ChoiceFields choices={choices} modes={found?.modes ?? EVERYDAY_MODES} onChange={setChoices} />
      </div>

      <div className="launcher-command">
        {!preview && <p className="muted">Looking for Claude Code…</p>}
        {preview && 'problem' in preview && <ProblemText problem={preview.problem} />}
        {found && (
          <details>
            <summary className="muted">Claude Code {found.version}: the exact command</summary>
            <pre className="selectable">{found.command.map(quoted).join(' ')}</pre>
          </details>
        )}
      </div>

      {error && (
        <p className="danger selectable" role="alert">
          {error}
        </p>
      )}
      <div className="dialog-actions">
        {children}
        <button className="button primary">Start agent</button>
      </div>
    </form>
  )
}
