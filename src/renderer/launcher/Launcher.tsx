import './launcher.css'
import '../common/dialog.css'
import { useEffect, useId, useState, type ReactNode } from 'react'
import type { LaunchPreview, RunnableKind } from '../../core/api'
import { EVERYDAY_MODES } from '../../core/claude/modes'
import { commandLine, messageOf } from '../../core/text'
import { refocusAfter } from '../commands/actions'
import { ProblemText } from '../common/ProblemText'
import { ask } from '../state/host'
import { closeDialog } from '../state/ui'
import { useShortFolder, useWorkspace } from '../state/workspace'
import { ChoiceFields, type Choices } from './ChoiceFields'
import { ContinueOffer } from './ContinueOffer'
import { FolderField } from './FolderField'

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

function CommandField({ line, onChange }: { line: string; onChange: (line: string) => void }) {
  const id = useId()
  return (
    <>
      <label htmlFor={id}>Command</label>
      <input
        id={id}
        className="field"
        value={line}
        placeholder="python agent.py"
        required
        onChange={({ target }) => onChange(target.value)}
      />
    </>
  )
}

/** The form that starts an agent. `children` are the buttons that go beside its own. */
export function Launcher({ children }: { children: ReactNode }) {
  const shorten = useShortFolder()
  const [folder, setFolder] = useState(() => shorten(useWorkspace.getState().recentFolders[0] ?? ''))
  const [choices, setChoices] = useState<Choices>({ taskTools: 'tasks', askForList: true })
  const [error, setError] = useState<string>()
  const [isStarting, setStarting] = useState(false)
  const [runAs, setRunAs] = useState<RunnableKind | 'team' | 'command'>('conversation')
  const [line, setLine] = useState('')
  const isCommand = runAs === 'command'
  const kind = runAs === 'team' || runAs === 'terminal' ? 'terminal' : 'conversation'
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
      await ask(
        isCommand ? { type: 'start-command', folder, line } : { type: 'start', kind, options: { ...choices, folder } },
      )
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

        {!isCommand && <ContinueOffer folder={folder} kind={kind} onOpened={leave} />}

        <label htmlFor={id}>Run as</label>
        <select id={id} className="field" onChange={({ target }) => chooseKind(target.value as typeof runAs)}>
          <option value="conversation">Conversation</option>
          <option value="terminal">Terminal (Claude Code's own interface)</option>
          <option value="team">Team lead (a Terminal that can start teammates)</option>
          <option value="command">Command (any other program)</option>
        </select>

        {isCommand ? (
          <CommandField line={line} onChange={setLine} />
        ) : (
          <ChoiceFields choices={choices} modes={found?.modes ?? EVERYDAY_MODES} onChange={setChoices} />
        )}
      </div>

      <div className="launcher-command" hidden={isCommand}>
        {!preview && <p className="muted">Looking for Claude Code…</p>}
        {preview && 'problem' in preview && <ProblemText problem={preview.problem} />}
        {found && (
          <details>
            <summary className="muted">Claude Code {found.version}: the exact command</summary>
            <pre className="selectable">{commandLine(found.command)}</pre>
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
        <button className="button primary">{isCommand ? 'Run' : 'Start agent'}</button>
      </div>
    </form>
  )
}
