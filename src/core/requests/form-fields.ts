// The form that an MCP server asks the user to fill in. MCP allows only a flat object of simple values.
import { asNumber, asObject, asText, objectsIn, textsIn, type JsonObject } from '../json'

export type FormValues = Record<string, string | number | boolean | string[]>

const isFormValue = (value: unknown): value is FormValues[string] =>
  Array.isArray(value)
    ? value.every((item) => typeof item === 'string')
    : typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)

export interface FormField {
  name: string
  label: string
  description?: string
  type: 'text' | 'number' | 'integer' | 'boolean' | 'one-of' | 'any-of'
  isRequired: boolean
  /** Of a text: `email`, `uri`, `date` or `date-time`. */
  format?: string
  /** Of a number, of a text's length, or of how many are chosen. */
  min?: number
  max?: number
  options: { value: string; label: string }[]
  preset?: FormValues[string]
}

function optionsOf({ enum: values, enumNames, oneOf, anyOf }: JsonObject): FormField['options'] {
  const titled = objectsIn(oneOf ?? anyOf).flatMap(({ const: value, title }) =>
    typeof value === 'string' ? { value, label: asText(title) ?? value } : [],
  )
  return [...titled, ...textsIn(values).map((value, index) => ({ value, label: textsIn(enumNames)[index] ?? value }))]
}

function typeOf({ type }: JsonObject, hasOptions: boolean): FormField['type'] {
  if (type === 'array') return 'any-of'
  if (type === 'number' || type === 'integer' || type === 'boolean') return type
  return hasOptions ? 'one-of' : 'text'
}

export function readFormFields({ properties, required }: JsonObject): FormField[] {
  return Object.entries(asObject(properties)).map(([name, value]) => {
    const schema = asObject(value)
    const options = optionsOf(schema.type === 'array' ? asObject(schema.items) : schema)
    return {
      name,
      label: asText(schema.title) ?? name,
      description: asText(schema.description),
      type: typeOf(schema, options.length > 0),
      isRequired: textsIn(required).includes(name),
      format: asText(schema.format),
      min: asNumber(schema.minimum ?? schema.minLength ?? schema.minItems),
      max: asNumber(schema.maximum ?? schema.maxLength ?? schema.maxItems),
      options,
      preset: isFormValue(schema.default) ? schema.default : undefined,
    }
  })
}
