import './launcher.css'
import '../common/dialog.css'
import { useState, type ReactNode } from 'react'
import { EVERYDAY_MODES } from '../../core/launch/modes'
import { MAX_LIST_NAME } from '../../core/limits'
import { THIS_MACHINE } from '../../core/protocol/links'
import { commandLine, messageOf } from '../../core/text'
import { FormError, SelectField, TextField } from '../common/fields'
import { refocusAfter } from '../common/focus'
import { onKeys } from '../common/keys'
import { Literal } from '../common/Literal'
import { ProblemText } from '../common/ProblemText'
import { ask } from '../state/host'
import { currentSettings } from '../state/settings'
import { closeDialog } from '../state/ui'
import { useShortFolder, useHostState, useMachine } from '../state/host-state'
import { ChoiceFields, RUN_AS, unlessBlank, type Choices } from './ChoiceFields'
import { ContinueOffer } from './ContinueOffer'
import { FolderField } from './FolderField'
import { MachineField } from './MachineField'
import { useListNames } from './useListNames'
import { usePreview } from './usePreview'

const leave = () => refocusAfter(closeDialog)

const KINDS = {
  ...RUN_AS,
  team: 'Team lead (a Terminal that can start teammates)',
  command: 'Command (any other program)',
}

/** The form that starts an agent. `children` are the buttons that go beside its own. */
export function Launcher({ children }: { children: ReactNode }) {
  const [machine, setMachine] = useState(THIS_MACHINE)
  const there = useMachine(machine)
  const isReached = machine === THIS_MACHINE || there?.reach.state === 'connected'
  const shorten = useShortFolder(machine)
  const recents = useHostState(({ recentFolders }) => (machine ? there?.recentFolders : recentFolders))
  const [typedFolder, setFolder] = useState<string>()
  const folder = typedFolder ?? shorten(recents?.[0] ?? '')
  /** Asking a machine connects to it, so nothing is asked of a name that is still being typed. */
  const reached = isReached ? machine : undefined
  const [choices, setChoices] = useState<Choices>(currentSettings().launch)
  const [error, setError] = useState<string>()
  const [isStarting, setStarting] = useState(false)
  const [runAs, setRunAs] = useState<keyof typeof KINDS>(currentSettings().runAs)
  const [line, setLine] = useState('')
  const isCommand = runAs === 'command'
  const kind = runAs === 'team' || runAs === 'terminal' ? 'terminal' : 'conversation'
  const preview = usePreview(kind, choices, folder, reached ?? null)
  const found = isReached && preview && 'command' in preview ? preview : undefined
  const listNames = useListNames(reached)

  const choose = (change: Partial<Choices>) => setChoices({ ...choices, ...change })
  const chooseMachine = (name: string) => {
    setMachine(name)
    setError(undefined)
  }
  const chooseKind = (chosen: typeof runAs) => {
    setRunAs(chosen)
    // A team shares a Task list.
    choose(chosen === 'team' ? { teams: true, taskTools: 'tasks' } : { teams: undefined })
  }

  const start = async () => {
    setStarting(true)
    try {
      await ask(
        isCommand
          ? { type: 'start-command', machine, folder, command: line }
          : { type: 'start', machine, kind, options: { ...choices, folder } },
      )
      leave()
    } catch (refusal) {
      setError(messageOf(refusal))
      setStarting(false)
    }
  }

  return (
    <form
      // Enter submits from a select, as from every other field. Space still opens its list.
      onKeyDown={(event) =>
        event.target instanceof HTMLSelectElement && onKeys(event, { Enter: () => event.currentTarget.requestSubmit() })
      }
      onSubmit={(event) => {
        event.preventDefault()
        if (!isStarting) void start()
      }}
    >
      <div className="fields">
        <FolderField folder={folder} machine={reached} recents={recents ?? []} onChange={setFolder} />

        {!isCommand && isReached && (
          <ContinueOffer key={machine} machine={machine} folder={folder} kind={kind} onOpened={leave} />
        )}

        <MachineField machine={machine} isRefused={error !== undefined} onChange={chooseMachine} />

        <SelectField label="Run as" value={runAs} choices={KINDS} onChange={chooseKind} />

        {isCommand ? (
          <TextField label="Command" value={line} placeholder="python agent.py" required onChange={setLine} />
        ) : (
          <ChoiceFields choices={choices} modes={found?.modes ?? EVERYDAY_MODES} onChange={choose}>
            {choices.taskTools !== 'todos' && (
              <TextField
                label="Shared list"
                placeholder="None, unless your settings name one"
                suggestions={listNames}
                maxLength={MAX_LIST_NAME}
                defaultValue={choices.listName}
                onChange={(text) => choose({ listName: unlessBlank(text) })}
              />
            )}
            <TextField
              label="Worktree"
              placeholder="None. Name one to work on a branch of its own"
              defaultValue={choices.worktree}
              onChange={(text) => choose({ worktree: unlessBlank(text) })}
            />
          </ChoiceFields>
        )}
      </div>

      <div className="launcher-command" hidden={isCommand || !isReached}>
        {!preview && <p className="muted">Looking for Claude Code…</p>}
        {preview && 'problem' in preview && <ProblemText problem={preview.problem} />}
        {found && (
          <details>
            <summary className="muted">Claude Code {found.version}: the exact command</summary>
            <pre className="selectable">
              <Literal text={commandLine(found.command)} />
            </pre>
          </details>
        )}
      </div>

      <div className="dialog-actions">
        <FormError text={error} />
        {children}
        <button className="button primary">{isCommand ? 'Run' : 'Start agent'}</button>
      </div>
    </form>
  )
}
