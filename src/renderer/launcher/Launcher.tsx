import './launcher.css'
import '../common/dialog.css'
import { useEffect, useId, useState, type ReactNode } from 'react'
import type { LaunchPreview } from '../../core/api'
import type { LaunchOptions } from '../../core/claude/launch'
import { EVERYDAY_MODES, modeName } from '../../core/claude/modes'
import { messageOf } from '../../core/text'
import { focusPrompt } from '../commands/actions'
import { ProblemText } from '../common/ProblemText'
import { ask } from '../state/host'
import { closeDialog } from '../state/ui'
import { useShortFolder, useWorkspace } from '../state/workspace'
import { FolderField } from './FolderField'

type Choices = Omit<LaunchOptions, 'folder'>

const MODEL_ALIASES = ['opus', 'sonnet', 'haiku']
const OWN_SETTINGS = 'As in your Claude settings'

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) || word.endsWith('<new id>') ? word : `'${word}'`)

function usePreview(choices: Choices): LaunchPreview | undefined {
  const [preview, setPreview] = useState<LaunchPreview>()
  useEffect(() => {
    let isLatest = true
    ask({ type: 'preview-launch', options: { ...choices, folder: '.' } }).then(
      (answer) => isLatest && setPreview(answer),
      // A half-typed model is no error yet. Starting reports it.
      () => {},
    )
    return () => void (isLatest = false)
  }, [choices])
  return preview
}

/** The form that starts an agent. `children` are the buttons that go beside its own. */
export function Launcher({ children }: { children: ReactNode }) {
  const shorten = useShortFolder()
  const [folder, setFolder] = useState(() => shorten(useWorkspace.getState().recentFolders[0] ?? ''))
  const [choices, setChoices] = useState<Choices>({ taskTools: 'tasks', askForList: true })
  const [error, setError] = useState<string>()
  const [isStarting, setStarting] = useState(false)
  const preview = usePreview(choices)
  const found = preview && 'command' in preview ? preview : undefined
  const id = useId()
  const choose = (change: Partial<Choices>) => setChoices({ ...choices, ...change })

  const start = async () => {
    setStarting(true)
    try {
      await ask({ type: 'start', options: { ...choices, folder } })
      closeDialog()
      // The dialog has to be gone before anything behind it can take the focus.
      requestAnimationFrame(focusPrompt)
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

        <label htmlFor={`${id}-model`}>Model</label>
        <input
          id={`${id}-model`}
          className="field"
          list={`${id}-models`}
          placeholder={OWN_SETTINGS}
          onChange={({ target }) => choose({ model: target.value.trim() || undefined })}
        />
        <datalist id={`${id}-models`}>
          {MODEL_ALIASES.map((alias) => (
            <option key={alias} value={alias} />
          ))}
        </datalist>

        <label htmlFor={`${id}-mode`}>Permission mode</label>
        <select
          id={`${id}-mode`}
          className="field"
          onChange={({ target }) => choose({ mode: target.value || undefined })}
        >
          <option value="">{OWN_SETTINGS}</option>
          {(found?.modes ?? EVERYDAY_MODES).map((mode) => (
            <option key={mode} value={mode}>
              {modeName(mode)}
            </option>
          ))}
        </select>

        <label htmlFor={`${id}-tools`}>Task tools</label>
        <select
          id={`${id}-tools`}
          className="field"
          onChange={({ target }) => choose({ taskTools: target.value as Choices['taskTools'] })}
        >
          <option value="tasks">Turn on the Task tools</option>
          <option value="todos">Turn on TodoWrite</option>
          <option value="unchanged">Turn nothing on (current models then keep no list)</option>
        </select>

        <label className="launcher-switch">
          <input
            type="checkbox"
            checked={choices.askForList}
            onChange={({ target }) => choose({ askForList: target.checked })}
          />
          Ask for a list on multi-step work, in the system prompt
        </label>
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
