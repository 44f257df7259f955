import type { ComponentProps, ReactNode } from 'react'
import type { LaunchOptions } from '../../core/launch/arguments'
import { EFFORT_LEVELS, MODEL_ALIASES, modeName } from '../../core/launch/modes'
import { capitalised } from '../../core/text'
import { SelectField, Switch, TextField } from '../common/fields'

export type Choices = Omit<LaunchOptions, 'folder'>

export const RUN_AS = { conversation: 'Conversation', terminal: "Terminal (Claude Code's own interface)" }

const OWN_SETTINGS = 'As in your Claude settings'
const TASK_TOOLS = {
  tasks: 'Turn on the Task tools',
  todos: 'Turn on TodoWrite',
  unchanged: 'Turn nothing on (current models then keep no list)',
}

export const unlessBlank = (text: string) => text.trim() || undefined

export function ModelField(props: Omit<ComponentProps<typeof TextField>, 'label'>) {
  return <TextField label="Model" placeholder={OWN_SETTINGS} suggestions={MODEL_ALIASES} {...props} />
}

interface ModeProps {
  mode: string | undefined
  modes: string[]
  onChange: (mode: string | undefined) => void
}

export function ModeField({ mode, modes, onChange }: ModeProps) {
  const modeNames = Object.fromEntries([...modes, ...(mode ? [mode] : [])].map((name) => [name, modeName(name)]))
  return (
    <SelectField<string>
      label="Permission mode"
      value={mode ?? ''}
      choices={{ '': OWN_SETTINGS, ...modeNames }}
      onChange={(name) => onChange(unlessBlank(name))}
    />
  )
}

interface Props {
  choices: Choices
  modes: string[]
  onChange: (change: Partial<Choices>) => void
  /** Each change is stored, so a text is passed on only when it is finished. */
  isStored?: boolean
  /** Fields that belong to one launch, and have no default. */
  children?: ReactNode
}

/** The choices that the launcher and the settings share. */
export function ChoiceFields({ choices, modes, onChange: choose, isStored, children }: Props) {
  const { mode, effort, taskTools, teams, askForList, subagentLists, checkpoints } = choices
  const typedInto = (name: 'model' | 'extraArguments') => ({
    defaultValue: choices[name],
    [isStored ? 'onFinish' : 'onChange']: (text: string) => choose({ [name]: unlessBlank(text) }),
  })
  return (
    <>
      <ModelField {...typedInto('model')} />
      <SelectField<string>
        label="Effort"
        value={effort ?? ''}
        choices={{ '': OWN_SETTINGS, ...Object.fromEntries(EFFORT_LEVELS.map((level) => [level, capitalised(level)])) }}
        onChange={(level) => choose({ effort: unlessBlank(level) })}
      />
      <ModeField mode={mode} modes={modes} onChange={(name) => choose({ mode: name })} />
      <SelectField
        label="Task tools"
        value={taskTools}
        choices={TASK_TOOLS}
        disabled={teams}
        onChange={(tools) => choose({ taskTools: tools, ...(tools === 'todos' && { listName: undefined }) })}
      />
      {children}
      <TextField
        label="Extra arguments"
        placeholder="None. For example: --add-dir ../lib"
        {...typedInto('extraArguments')}
      />
      <Switch
        label="Ask for a list on multi-step work, in the system prompt"
        isOn={askForList}
        onChange={(isOn) => choose({ askForList: isOn })}
      />
      {taskTools !== 'todos' && (
        <Switch
          label="Give sub-agents lists of their own (MCP server and hook)"
          isOn={subagentLists !== false}
          onChange={(isOn) => choose({ subagentLists: isOn })}
        />
      )}
      <Switch
        label="Take checkpoints, to see what each task changed (hooks)"
        isOn={checkpoints !== false}
        onChange={(isOn) => choose({ checkpoints: isOn })}
      />
    </>
  )
}
