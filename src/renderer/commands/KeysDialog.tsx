import './keys-dialog.css'
import { Dialog } from '../common/Dialog'
import { closeDialog } from '../state/ui'
import { COMMANDS, keyLabel, type Command } from './commands'

const LOCAL_KEYS = [
  ['Send the message', 'Enter'],
  ['New line', 'Shift Enter'],
  ['Earlier and later messages', '↑ ↓'],
  ['Complete a slash command', 'Tab'],
  ['Scroll the conversation', 'PageUp PageDown'],
  ['Copy and paste in a terminal', 'Ctrl Shift C, V'],
  ['In the tasks: list, graph, timeline, messages', '1 2 3 4'],
  ['In the tasks: filter, group by owner, copy', '/ G C'],
  ['In the tasks: new, edit, delete', 'N E Del'],
  ['In the tasks: status, assign, blockers', 'S A B'],
]

export function KeysDialog() {
  const rows = [
    ...Object.values<Command>(COMMANDS)
      .filter(({ keys }) => keys.length > 0)
      .map((command) => [command.title, keyLabel(command)]),
    ...LOCAL_KEYS,
  ]
  return (
    <Dialog title="Keys" onClose={closeDialog}>
      <dl className="key-list">
        {rows.map(([title, keys]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <div className="dialog-actions">
        <button className="button" onClick={closeDialog}>
          Close
        </button>
      </div>
    </Dialog>
  )
}
