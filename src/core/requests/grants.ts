// The standing permissions that may go with an approval.
import { modeName } from '../launch/modes'
import { asText, objectsIn, textsIn, type JsonObject } from '../json'

export interface Grant {
  /** The words of its choice. */
  label: string
  /** All that it allows, and where that is kept. */
  reach: string
  update: JsonObject
}

const FOR_SESSION = 'for this session only'
const DESTINATIONS = new Map([
  ['session', FOR_SESSION],
  ['cliArg', FOR_SESSION],
  ['localSettings', "to this project's .claude/settings.local.json"],
  ['projectSettings', "to this project's .claude/settings.json, for everyone"],
  ['userSettings', 'to your Claude settings, for every project'],
])

/** The rules as a settings file has them. Claude Code escapes the brackets inside a rule. */
export function rulesIn({ rules }: JsonObject): string[] {
  return objectsIn(rules).map(({ toolName, ruleContent }) => {
    const content = asText(ruleContent)?.replace(/[\\()]/g, '\\$&')
    return `${asText(toolName) ?? ''}${content ? `(${content})` : ''}`
  })
}

function wordsFor(update: JsonObject): [label: string, what: string] | undefined {
  const { type, behavior, directories, mode } = update
  const rules = rulesIn(update).map((rule) => (rule.endsWith(')') ? rule : `${rule} (any use)`))
  if (type === 'addRules' && behavior === 'allow')
    return ['Always allow', `adds the ${rules.length === 1 ? 'rule' : 'rules'} ${rules.join(', ')}`]
  if (type === 'addDirectories') return ['Allow the folder', `adds ${textsIn(directories).join(', ')}`]
  if (type !== 'setMode' || typeof mode !== 'string') return undefined
  return [
    mode === 'acceptEdits' ? 'Accept all edits' : 'Allow, and change the mode',
    `sets the mode "${modeName(mode)}"`,
  ]
}

/**
 * A suggestion whose reach we cannot state is not offered.
 * Without the folder's settings, a rule that was saved there would not be read again, so it is for the session.
 */
export function grantsFrom(suggestions: JsonObject[], readsFolderSettings = true): Grant[] {
  return suggestions.flatMap((suggested) => {
    const isUnread = !readsFolderSettings && /^(local|project)Settings$/.test(asText(suggested.destination) ?? '')
    const update = isUnread ? { ...suggested, destination: 'session' } : suggested
    const [label, what] = wordsFor(update) ?? []
    const where = DESTINATIONS.get(asText(update.destination) ?? '')
    return label && where ? [{ label, reach: `${what} ${where}`, update }] : []
  })
}
