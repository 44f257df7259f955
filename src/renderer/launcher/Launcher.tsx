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
import { closeDialog, useUi } from '../state/ui'
import { useShortFolder, useHostState, useMachine } from '../state/host-state'
import { ChoiceFields, RUN_AS, unlessBlank, type Choices } from './ChoiceFields'
import { ContinueOffer } from './ContinueOffer'
import { FirstPrompt } from './FirstPrompt'
import { FolderField } from './FolderField'
import { MachineField } from './MachineField'
import { remember, setupOf, summaryOf, withoutLastSlash, type Setup } from './projects'
import { useListNames } from './useListNames'
import { usePreview } from './usePreview'

const leave = () => refocusAfter(closeDialog)
const setPrompt = (firstPrompt: string) => useUi.setState({ firstPrompt })

const KINDS = {
  ...RUN_AS,
  team: 'Team lead (a Terminal that can start teammates)',
  command: 'Command (any other program)',
}

/** The machine of a project that has been started in before, unless this machine has a folder of that name too. */
function usualMachineOf(folder: string | undefined): string {
  const { recentFolders, homeFolder } = useHostState.getState()
  const typed = withoutLastSlash(folder ?? '')
  const isHere = recentFolders.includes(typed.replace(/^~/, homeFolder))
  return (!isHere && currentSettings().projects.find((project) => project.folder === typed)?.machine) || THIS_MACHINE
}

/** The form that starts an agent. `children` are the buttons that go beside its own. */
export function Launcher({ children }: { children: ReactNode }) {
  const [typedFolder, setFolder] = useState<string>()
  const [typedMachine, setMachine] = useState<string>()
  const machine = typedMachine ?? usualMachineOf(typedFolder)
  const there = useMachine(machine)
  const isReached = machine === THIS_MACHINE || there?.reach.state === 'connected'
  const shorten = useShortFolder(machine)
  const recents = useHostState(({ recentFolders }) => (machine ? there?.recentFolders : recentFolders))
  const folder = typedFolder ?? shorten(recents?.[0] ?? '')
  /** Asking a machine connects to it, so nothing is asked of a name that is still being typed. */
  const reached = isReached ? machine : undefined
  const place = { machine, folder: shorten(withoutLastSlash(folder)) }
  /** Once the person has changed a choice, another folder no longer brings its own. `key` keeps the fields as they are. */
  const [changed, setChanged] = useState<Setup & { key: string }>()
  const usual = setupOf(
    place,
    useHostState((state) => state.settings),
  )
  const setup = changed ?? { ...usual, key: JSON.stringify(usual) }
  const { runAs, choices } = setup
  const prompt = useUi((ui) => ui.firstPrompt ?? '')
  const [hasFolder] = useState(folder !== '')
  const [error, setError] = useState<string>()
  const [isStarting, setStarting] = useState(false)
  const [line, setLine] = useState('')
  const isCommand = runAs === 'command'
  const kind = runAs === 'team' || runAs === 'terminal' ? 'terminal' : 'conversation'
  const preview = usePreview(kind, choices, folder, reached ?? null)
  const found = isReached && preview && 'command' in preview ? preview : undefined
  const listNames = useListNames(reached)

  const choose = (change: Partial<Choices>) => setChanged({ ...setup, choices: { ...choices, ...change } })
  const chooseMachine = (name: string) => {
    setMachine(name)
    setError(undefined)
  }
  const chooseKind = (chosen: typeof runAs) => {
    // A team shares a Task list.
    const change: Partial<Choices> = chosen === 'team' ? { teams: true, taskTools: 'tasks' } : { teams: undefined }
    setChanged({ ...setup, runAs: chosen, choices: { ...choices, ...change } })
  }

  const start = async () => {
    setStarting(true)
    try {
      await ask(
        isCommand
          ? { type: 'start-command', machine, folder, command: line }
          : { type: 'start', machine, kind, options: { ...choices, folder }, prompt: unlessBlank(prompt) },
      )
      if (!isCommand) {
        remember(place, kind, choices)
        setPrompt('')
      }
      leave()
    } catch (refusal) {
      setError(messageOf(refusal))
      setStarting(false)
    }
  }

  return (
    <form
      className="launcher"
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
        <FolderField
          folder={folder}
          machine={reached}
          recents={recents ?? []}
          takesFocus={!hasFolder}
          onChange={setFolder}
        />

        {isCommand ? (
          <TextField label="Command" value={line} placeholder="python agent.py" required onChange={setLine} />
        ) : (
          <FirstPrompt
            folder={folder}
            machine={reached}
            text={prompt}
            takesFocus={hasFolder && !changed}
            onChange={setPrompt}
          />
        )}

        {!isCommand && isReached && (
          <ContinueOffer key={machine} machine={machine} folder={folder} kind={kind} onOpened={leave} />
        )}
      </div>

      <details className="launcher-options">
        <summary>
          Options{' '}
          <span className="muted">
            <Literal text={summaryOf(machine, setup)} />
          </span>
        </summary>
        <div className="fields">
          <MachineField machine={machine} isRefused={error !== undefined} onChange={chooseMachine} />

          <SelectField label="Run as" value={runAs} choices={KINDS} onChange={chooseKind} />

          {!isCommand && (
            <ChoiceFields key={setup.key} choices={choices} modes={found?.modes ?? EVERYDAY_MODES} onChange={choose}>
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
          {found && (
            <details>
              <summary className="muted">Claude Code {found.version}: the exact command</summary>
              <pre className="selectable">
                <Literal text={commandLine(found.command)} />
              </pre>
            </details>
          )}
        </div>
      </details>
      {!isCommand && isReached && preview && 'problem' in preview && <ProblemText problem={preview.problem} />}

      <div className="dialog-actions">
        <FormError text={error} />
        {children}
        <button className="button primary">{isCommand ? 'Run' : 'Start agent'}</button>
      </div>
    </form>
  )
}
