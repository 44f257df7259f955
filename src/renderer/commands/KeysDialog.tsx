import './keys-dialog.css'
import { useState, type KeyboardEvent } from 'react'
import { Dialog } from '../common/Dialog'
import { bindingLabel } from '../common/key-labels'
import { isChord, isMac } from '../common/key-press'
import { changeSettings, useSetting } from '../state/settings'
import { closeDialog } from '../state/ui'
import { keyLabel } from './bindings'
import { ALL_COMMANDS, type Command } from './commands'
import { bind, isModifier, rebind } from './rebinding'

const localKeys = () => [
  ['Send the message', bindingLabel('Enter')],
  ['New line', bindingLabel('Shift+Enter')],
  ['Earlier and later messages', '↑ ↓'],
  ['Complete a /command or an @file', bindingLabel('Tab')],
  ['Scroll the conversation', 'PageUp PageDown'],
  ['Copy and paste in a terminal', isMac() ? '⌘C ⌘V' : 'Ctrl Shift C, V'],
  ['In the tasks: list, graph, timeline, messages, changes', '1 2 3 4 5'],
  ['In the tasks: filter, group by owner, copy, pin', '/ G C P'],
  ['In the tasks: new, edit, delete', `N E ${bindingLabel('Delete')}`],
  ['In the tasks: status, assign, blockers', 'S A B'],
  ['In changes: next task, file, hunk; Shift goes back', 'T F H'],
  ['In changes: select lines', `${bindingLabel('Shift+ArrowUp')} ↓`],
  ['In changes: comment, mark reviewed, commit, undo', 'M V K U'],
  ['In changes: commit each completed task', bindingLabel('Shift+k')],
  ['In changes: open in the editor, side by side', 'O S'],
  ['In changes: send the comments', bindingLabel('$mod+Enter')],
]

const HOW = 'Choose a key to change it.'
const RECORDING = `Press the new key. ${bindingLabel('Backspace')} leaves it with none, and Esc keeps the old one.`

function KeyButton({ command, say }: { command: Command; say: (remark: string) => void }) {
  const [isRecording, setRecording] = useState(false)
  const record = (on: boolean) => {
    setRecording(on)
    say(on ? RECORDING : HOW)
  }
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, nativeEvent } = event
    const plainKey = isChord(nativeEvent) ? undefined : key
    if (!isRecording || isModifier(nativeEvent) || plainKey === 'Tab') return
    event.preventDefault()
    if (plainKey === 'Backspace') bind(command, [])
    const refusal = plainKey === 'Backspace' || plainKey === 'Escape' ? undefined : rebind(command, nativeEvent)
    if (refusal) say(refusal)
    else record(false)
  }
  const label = isRecording ? 'Press a key…' : keyLabel(command) || 'None'
  return (
    <button
      aria-label={`${command.title}: ${label}`}
      aria-pressed={isRecording}
      onClick={() => record(!isRecording)}
      onBlur={() => isRecording && record(false)}
      onKeyDown={onKeyDown}
    >
      <kbd>{label}</kbd>
    </button>
  )
}

export function KeysDialog() {
  const keys = useSetting('keys')
  const [remark, setRemark] = useState(HOW)
  const fixed = ALL_COMMANDS.filter(({ fixedLabel }) => fixedLabel).map((command) => [command.title, keyLabel(command)])
  return (
    <Dialog title="Keys" className="keys-dialog" onClose={closeDialog}>
      <dl className="key-list">
        {ALL_COMMANDS.filter(({ fixedLabel }) => !fixedLabel).map((command) => (
          <div key={command.id}>
            <dt>{command.title}</dt>
            <dd>
              <KeyButton command={command} say={setRemark} />
            </dd>
          </div>
        ))}
        {[...fixed, ...localKeys()].map(([title, label]) => (
          <div key={title} className="muted">
            <dt>{title}</dt>
            <dd>
              <kbd>{label}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <div className="dialog-actions">
        <p className={`spacer ${remark === HOW || remark === RECORDING ? 'muted' : 'danger'}`} role="status">
          {remark}
        </p>
        <button
          className="button"
          aria-disabled={Object.keys(keys).length === 0}
          onClick={() => void changeSettings({ keys: {} })}
        >
          Restore defaults
        </button>
        <button className="button" onClick={closeDialog}>
          Close
        </button>
      </div>
    </Dialog>
  )
}
