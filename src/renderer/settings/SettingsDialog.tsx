import { useState } from 'react'
import { EVERYDAY_MODES } from '../../core/claude/modes'
import { FONT_SIZES } from '../../core/limits'
import type { Settings } from '../../core/settings/schema'
import { messageOf } from '../../core/text'
import { COMMANDS } from '../commands/commands'
import { Dialog } from '../common/Dialog'
import { FormError, SelectField, Switch, TextField } from '../common/fields'
import { ProblemText } from '../common/ProblemText'
import { ChoiceFields, RUN_AS } from '../launcher/ChoiceFields'
import { usePreview } from '../launcher/usePreview'
import { ask } from '../state/host'
import { currentSettings, useSetting } from '../state/settings'
import { closeDialog } from '../state/ui'

const THEMES = { system: 'As the system', light: 'Light', dark: 'Dark' }
const SIZES = Object.fromEntries(
  Array.from({ length: FONT_SIZES.max - FONT_SIZES.min + 1 }, (_, step) => FONT_SIZES.min + step).map((size) => [
    size,
    `${size} px`,
  ]),
)
const NOTIFICATIONS = [
  ['needsYou', 'Needs you'],
  ['failed', 'Fails'],
  ['finished', 'Finishes its list'],
] as const

/** Every change holds at once. One that is refused stays in its field, with the reason under the form. */
export function SettingsDialog() {
  const [shown, setShown] = useState(currentSettings)
  const [errors, setErrors] = useState<Partial<Record<keyof Settings, string>>>({})
  const preview = usePreview('conversation', useSetting('launch'))
  const found = preview && 'command' in preview ? preview : undefined

  function change<Name extends keyof Settings>(name: Name, value: Settings[Name]): void {
    setShown((old) => ({ ...old, [name]: value }))
    void ask({ type: 'change-settings', change: { [name]: value } })
      .then(() => undefined, messageOf)
      .then((error) => setErrors((old) => ({ ...old, [name]: error })))
  }
  // Not at each letter: the program is run to learn its version, and half a name may be another program's.
  const changeProgram = ({ value }: HTMLInputElement) => change('claudeProgram', value.trim())
  const close = () => {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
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
        <TextField
          label="Claude program"
          placeholder="claude, on your PATH"
          defaultValue={shown.claudeProgram}
          onBlur={({ target }) => changeProgram(target)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && changeProgram(currentTarget)}
        />
        <div className="muted selectable" role="status">
          {!preview && 'Looking for Claude Code…'}
          {preview && 'problem' in preview && <ProblemText problem={preview.problem} />}
          {found && `Claude Code ${found.version}, at ${found.program}`}
        </div>

        <h3>New agents</h3>
        <SelectField label="Run as" value={shown.runAs} choices={RUN_AS} onChange={(kind) => change('runAs', kind)} />
        <ChoiceFields
          choices={shown.launch}
          modes={found?.modes ?? EVERYDAY_MODES}
          onChange={(chosen) => change('launch', { ...shown.launch, ...chosen })}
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
      </div>
      <div className="dialog-actions">
        <FormError text={Object.values(errors).filter(Boolean).join(' ')} />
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
