import '../common/fields.css'
import { Fragment, useId, useState } from 'react'
import type { FormField, FormValues } from '../../core/requests/form-fields'
import { isolated } from '../../core/invisibles'
import { FormError, Switch } from '../common/fields'
import { Prose } from '../common/Prose'
import { toggled } from '../common/toggled'
import { useReply } from '../state/ui'
import { DECLINE, type RequestProps } from './request-props'
import { RequestBody } from './RequestBody'

type Value = FormValues[string] | undefined

const INPUT_TYPES: Record<string, string> = { email: 'email', uri: 'url', date: 'date', 'date-time': 'datetime-local' }

interface ControlProps {
  id: string
  field: FormField
  value: Value
  onChange: (value: FormValues[string]) => void
}

function Control({
  id,
  field: { label, type, options, isRequired, format = '', min, max },
  value,
  onChange,
}: ControlProps) {
  if (type === 'boolean')
    return (
      <input id={id} type="checkbox" checked={value === true} onChange={({ target }) => onChange(target.checked)} />
    )
  if (type === 'any-of') {
    const chosen = Array.isArray(value) ? value : []
    return (
      <div id={id} className="switches" role="group" aria-label={label}>
        {options.map((option) => (
          <Switch
            key={option.value}
            label={isolated(option.label)}
            isOn={chosen.includes(option.value)}
            onChange={() => onChange(toggled(chosen, option.value))}
          />
        ))}
      </div>
    )
  }
  const common = { id, className: 'field', required: isRequired, value: value?.toString() ?? '' }
  if (type === 'one-of') {
    return (
      <select {...common} onChange={({ target }) => onChange(target.value)}>
        {[{ value: '', label: 'Choose…' }, ...options].map((option) => (
          <option key={option.value} value={option.value}>
            {isolated(option.label)}
          </option>
        ))}
      </select>
    )
  }
  const rules =
    type === 'text'
      ? { type: INPUT_TYPES[format], minLength: min, maxLength: max }
      : { type: 'number', min, max, step: type === 'integer' ? 1 : 'any' }
  return <input {...common} {...rules} onChange={({ target }) => onChange(target.value)} />
}

/** As the server's schema wants it. Undefined for a field that is left out. */
function typed({ type, format, isRequired }: FormField, value: Value): Value {
  if (type === 'boolean') return value === true
  if (type === 'any-of') return isRequired || value?.toString() ? (value ?? []) : undefined
  if (value === undefined || value === '') return undefined
  if (type === 'number' || type === 'integer') return Number(value)
  return format === 'date-time' ? new Date(value.toString()).toISOString() : value
}

/** Checks how many of an `any-of` field's options are chosen. The browser checks every other kind of field. */
function faultOf({ type, label, min = 0, max = Infinity }: FormField, value: Value): string | undefined {
  if (type !== 'any-of' || !Array.isArray(value)) return undefined
  if (value.length < min) return `${isolated(label)}: choose at least ${min}.`
  return value.length > max ? `${isolated(label)}: choose at most ${max}.` : undefined
}

/** An MCP server's form. */
export function FormRequest({ request: { id: requestId, message, fields }, isReady, onAnswer }: RequestProps<'form'>) {
  const [{ values }, changeReply] = useReply(requestId)
  const [fault, setFault] = useState<string>()
  const id = useId()
  const valueOf = ({ name, preset }: FormField) => (Object.hasOwn(values, name) ? values[name] : preset)

  function submit(): void {
    const given = fields.map((field) => [field, typed(field, valueOf(field))] as const)
    const firstFault = given.map(([field, value]) => faultOf(field, value)).find(Boolean)
    setFault(firstFault)
    if (firstFault) return
    const entries = given.flatMap(([{ name }, value]) => (value === undefined ? [] : [[name, value] as const]))
    onAnswer({ type: 'form', values: Object.fromEntries(entries) })
  }

  return (
    <form
      className="request-form"
      onSubmit={(event) => {
        event.preventDefault()
        submit()
      }}
    >
      <RequestBody>
        <Prose className="request-message" text={message} />
        <div className="fields">
          {fields.map((field, index) => (
            <Fragment key={field.name}>
              <label htmlFor={`${id}-${index}`}>
                {isolated(field.label)}
                {field.isRequired && <span aria-hidden> *</span>}
              </label>
              <Control
                id={`${id}-${index}`}
                field={field}
                value={valueOf(field)}
                onChange={(value) => changeReply({ values: { ...values, [field.name]: value } })}
              />
              {field.description && <Prose className="request-message muted" text={field.description} />}
            </Fragment>
          ))}
        </div>
      </RequestBody>
      <div className="request-actions">
        <FormError text={fault} />
        <button className="button primary" aria-disabled={!isReady}>
          Send
        </button>
        <button type="button" className="button" aria-disabled={!isReady} onClick={() => onAnswer(DECLINE)}>
          Decline
        </button>
      </div>
    </form>
  )
}
