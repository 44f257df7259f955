// The rows of a form. Each is a label and a control, as two cells of the `fields` grid.
import './fields.css'
import { useId, type InputHTMLAttributes } from 'react'

interface TextProps extends Omit<InputHTMLAttributes<HTMLInputElement>, 'onChange'> {
  label: string
  suggestions?: string[]
  onChange?: (text: string) => void
  /** Called on Enter and when the field is left, for a value that would do harm if half typed. */
  onFinish?: (text: string) => void
}

export function TextField({ label, suggestions, onChange, onFinish, ...attributes }: TextProps) {
  const id = useId()
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="field"
        list={suggestions && `${id}-list`}
        onChange={({ target }) => onChange?.(target.value)}
        onBlur={({ target }) => onFinish?.(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && onFinish?.(currentTarget.value)}
        {...attributes}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  )
}

interface SelectProps<Value extends string> {
  label: string
  value: Value
  choices: Record<Value, string>
  disabled?: boolean
  onChange: (value: Value) => void
}

export function SelectField<Value extends string>({ label, choices, onChange, ...attributes }: SelectProps<Value>) {
  const id = useId()
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <select id={id} className="field" onChange={({ target }) => onChange(target.value as Value)} {...attributes}>
        {Object.entries<string>(choices).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </>
  )
}

export function Switch({ label, isOn, onChange }: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label className="switch">
      <input type="checkbox" checked={isOn} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  )
}

/** A form's error. Put it among the dialog's buttons, which are always in sight. */
export function FormError({ text }: { text?: string }) {
  return (
    text && (
      <p className="form-error danger selectable" role="alert">
        {text}
      </p>
    )
  )
}
