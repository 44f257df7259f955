import { useId } from 'react'
import type { LaunchOptions } from '../../core/claude/launch'
import { modeName } from '../../core/claude/modes'
import { MAX_LIST_NAME } from '../../core/limits'
import { useListNames } from './useListNames'

export type Choices = Omit<LaunchOptions, 'folder'>

const MODEL_ALIASES = ['opus', 'sonnet', 'haiku']
const OWN_SETTINGS = 'As in your Claude settings'

function Suggestions({ id, values }: { id: string; values: string[] }) {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  )
}

interface Props {
  choices: Choices
  modes: string[]
  onChange: (choices: Choices) => void
}

export function ChoiceFields({ choices, modes, onChange }: Props) {
  const id = useId()
  const listNames = useListNames()
  const choose = (change: Partial<Choices>) => onChange({ ...choices, ...change })
  return (
    <>
      <label htmlFor={`${id}-model`}>Model</label>
      <input
        id={`${id}-model`}
        className="field"
        list={`${id}-models`}
        placeholder={OWN_SETTINGS}
        defaultValue={choices.model}
        onChange={({ target }) => choose({ model: target.value.trim() || undefined })}
      />
      <Suggestions id={`${id}-models`} values={MODEL_ALIASES} />

      <label htmlFor={`${id}-mode`}>Permission mode</label>
      <select
        id={`${id}-mode`}
        className="field"
        value={choices.mode ?? ''}
        onChange={({ target }) => choose({ mode: target.value || undefined })}
      >
        <option value="">{OWN_SETTINGS}</option>
        {modes.map((mode) => (
          <option key={mode} value={mode}>
            {modeName(mode)}
          </option>
        ))}
      </select>

      <label htmlFor={`${id}-tools`}>Task tools</label>
      <select
        id={`${id}-tools`}
        className="field"
        value={choices.taskTools}
        disabled={choices.teams}
        onChange={({ target }) =>
          choose({
            taskTools: target.value as Choices['taskTools'],
            ...(target.value === 'todos' && { listName: undefined }),
          })
        }
      >
        <option value="tasks">Turn on the Task tools</option>
        <option value="todos">Turn on TodoWrite</option>
        <option value="unchanged">Turn nothing on (current models then keep no list)</option>
      </select>

      {choices.taskTools !== 'todos' && (
        <>
          <label htmlFor={`${id}-list`}>Shared list</label>
          <input
            id={`${id}-list`}
            className="field"
            list={`${id}-lists`}
            placeholder="None, unless your settings name one"
            maxLength={MAX_LIST_NAME}
            defaultValue={choices.listName}
            onChange={({ target }) => choose({ listName: target.value.trim() || undefined })}
          />
          <Suggestions id={`${id}-lists`} values={listNames} />
        </>
      )}

      <label className="launcher-switch">
        <input
          type="checkbox"
          checked={choices.askForList}
          onChange={({ target }) => choose({ askForList: target.checked })}
        />
        Ask for a list on multi-step work, in the system prompt
      </label>
      {choices.taskTools !== 'todos' && (
        <label className="launcher-switch">
          <input
            type="checkbox"
            checked={choices.subagentLists !== false}
            onChange={({ target }) => choose({ subagentLists: target.checked })}
          />
          Give sub-agents lists of their own, with an MCP server and a hook
        </label>
      )}
    </>
  )
}
