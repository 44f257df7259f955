import { useState } from 'react'
import { EVERYDAY_MODES } from '../../core/launch/modes'
import { FONT_SIZES } from '../../core/limits'
import type { Settings } from '../../core/settings/schema'
import { messageOf, plural } from '../../core/text'
import { COMMANDS, whatEndsAgents } from '../commands/commands'
import { Dialog } from '../common/Dialog'
import { FormError, SelectField, Switch, TextField } from '../common/fields'
import { ProblemText } from '../common/ProblemText'
import { isMac } from '../common/key-press'
import { ChoiceFields, RUN_AS, type Choices } from '../launcher/ChoiceFields'
import { usePreview } from '../launcher/usePreview'
import { ask, showError } from '../state/host'
import { currentSettings, useSetting } from '../state/settings'
import { closeDialog, useUi } from '../state/ui'
import { FolderAnswers } from './FolderAnswers'

const THEMES = { system: 'As the system', light: 'Light', dark: 'Dark' }
const TAB_PLACES = { side: 'At the side, where there is room', top: 'At the top' }
const SIZES = Object.fromEntries(
  Array.from({ length: FONT_SIZES.max - FONT_SIZES.min + 1 }, (_, step) => FONT_SIZES.min + step).map((size) => [
    size,
    `${size} px`,
  ]),
)
const AT_CLOSE = { end: 'End the agents that are not kept', keep: 'Keep every agent running' }
const IDLE_MINUTES = { 0: 'Never', 15: '15 minutes', 60: 'An hour', 240: 'Four hours', 1440: 'A day' }
const SIZE_LIMITS = [
  ['checkpointFileMb', 'Largest file kept', [1, 5, 10, 50, 100]],
  ['checkpointTotalMb', 'Most space in all', [100, 500, 1_000, 5_000, 20_000]],
] as const
const inMegabytes = (size: number) => `${size.toLocaleString('en-US')} MB`
const NOTIFICATIONS = [
  ['needsYou', 'Needs you'],
  ['failed', 'Fails'],
  ['finished', 'Finishes its list'],
] as const

let saving: Promise<string | undefined> = Promise.resolve(undefined)
const notKept = (reason: string) => showError(`${reason} That setting is as it was.`)

/** Every change holds at once. One that is refused stays in its field, with the reason under the form. */
export function SettingsDialog() {
  // A control must show its new value before the host has answered, or it would spring back.
  const [shown, setShown] = useState(currentSettings)
  const [errors, setErrors] = useState<Record<string, string | undefined>>({})
  const error = Object.values(errors).filter(Boolean).join(' ')
  const preview = usePreview('conversation', useSetting('launch'))
  const found = preview && 'command' in preview ? preview : undefined

  async function save(field: string, change: () => Partial<Settings>): Promise<void> {
    // Saves go one at a time, so that each builds on what the host has accepted.
    saving = saving.then(() => ask({ type: 'change-settings', change: change() }).then(() => undefined, messageOf))
    const refusal = await saving
    setErrors((old) => ({ ...old, [field]: refusal }))
    if (refusal && useUi.getState().dialog !== 'settings') notKept(refusal)
  }
  function change<Name extends keyof Settings>(name: Name, value: Settings[Name]): void {
    setShown((old) => ({ ...old, [name]: value }))
    void save(name, () => ({ [name]: value }))
  }
  const changeLaunch = (chosen: Partial<Choices>) => {
    setShown((old) => ({ ...old, launch: { ...old.launch, ...chosen } }))
    void save(Object.keys(chosen).join(), () => ({ launch: { ...currentSettings().launch, ...chosen } }))
  }
  const close = () => {
    const isTyping = document.activeElement?.matches('input.field')
    if (isTyping) (document.activeElement as HTMLElement).blur()
    else if (error) notKept(error)
    closeDialog()
  }

  return (
    <Dialog title="Settings" onClose={close}>
      <div className="fields">
        <SelectField label="Theme" value={shown.theme} choices={THEMES} onChange={(theme) => change('theme', theme)} />
        <SelectField<string>
          label="Font size"
          value={`${shown.fontSize}`}
          choices={SIZES}
          onChange={(size) => change('fontSize', Number(size))}
        />
        <SelectField label="Tabs" value={shown.tabs} choices={TAB_PLACES} onChange={(place) => change('tabs', place)} />
        <TextField
          label="Claude program"
          placeholder="claude, on your PATH"
          defaultValue={shown.claudeProgram}
          onFinish={(text) => change('claudeProgram', text.trim())}
        />
        <div className="muted selectable" role="status">
          {!preview && 'Looking for Claude Code…'}
          {preview && 'problem' in preview && <ProblemText problem={preview.problem} />}
          {found && `Claude Code ${found.version}, at ${found.program}`}
        </div>
        <TextField
          label="Editor"
          placeholder="One on your PATH. For example: code --goto {file}:{line}"
          defaultValue={shown.editor}
          onFinish={(text) => change('editor', text.trim())}
        />

        {isMac() && (
          <>
            <h3 id="terminals">Terminals</h3>
            <div className="switches" role="group" aria-labelledby="terminals">
              <Switch
                label="Use Option as Meta key"
                isOn={shown.optionAsMeta}
                onChange={(isOn) => change('optionAsMeta', isOn)}
              />
            </div>
          </>
        )}

        <h3>New agents</h3>
        <SelectField label="Run as" value={shown.runAs} choices={RUN_AS} onChange={(kind) => change('runAs', kind)} />
        <ChoiceFields choices={shown.launch} modes={found?.modes ?? EVERYDAY_MODES} isStored onChange={changeLaunch} />

        <h3>Checkpoints</h3>
        {SIZE_LIMITS.map(([name, label, usual]) => (
          <SelectField<string>
            key={name}
            label={label}
            value={`${shown[name]}`}
            choices={Object.fromEntries([...usual, shown[name]].map((size) => [size, inMegabytes(size)]))}
            onChange={(size) => change(name, Number(size))}
          />
        ))}

        <h3>Kept agents</h3>
        <SelectField
          label={`When ${whatEndsAgents()}`}
          value={shown.keepsAgents ? 'keep' : 'end'}
          choices={AT_CLOSE}
          onChange={(choice) => change('keepsAgents', choice === 'keep')}
        />
        <SelectField<string>
          label="Stop when idle for"
          value={`${shown.idleMinutes}`}
          choices={{ [shown.idleMinutes]: plural(shown.idleMinutes, 'minute'), ...IDLE_MINUTES }}
          onChange={(minutes) => change('idleMinutes', Number(minutes))}
        />

        <h3 id="notify">Notify when an agent out of view</h3>
        <div className="switches" role="group" aria-labelledby="notify">
          {NOTIFICATIONS.map(([kind, label]) => (
            <Switch
              key={kind}
              label={label}
              isOn={shown.notifications[kind]}
              onChange={(isOn) => change('notifications', { ...shown.notifications, [kind]: isOn })}
            />
          ))}
        </div>

        <FolderAnswers />
      </div>
      <div className="dialog-actions">
        <FormError text={error} />
        <button className="button" onClick={COMMANDS.keys.run}>
          Keys…
        </button>
        <button className="button primary" onClick={close}>
          Done
        </button>
      </div>
    </Dialog>
  )
}
