// What the answer to one of our control requests tells us, and the user.
import type { ControlRequest } from './input'
import type { Meaning, Notice } from '../formats/events'
import { canonicalMode, modeName } from '../launch/modes'
import { serversIn, warning } from '../formats/claude/read-notices'
import { withMarks } from '../invisibles'
import { asNumber, asObject, asText, objectsIn, textsIn, type JsonObject } from '../json'
import { oneLine } from '../text'
import type { ControlResponse } from './channel'
import { MODEL_BY_MODE, modelChange, modeOr, readCommand, type Facts } from '../agent/facts'

/** The control requests whose refusal the user is told of. Any other is refused silently, since older versions lack it. */
const ASKED_BY_USER: Partial<Record<ControlRequest['subtype'], string>> = {
  initialize: 'list its commands and models',
  interrupt: 'interrupt',
  set_model: 'change the model',
  set_permission_mode: 'change the permission mode',
  apply_flag_settings: 'change the effort',
  background_tasks: 'send the command to the background',
  mcp_reconnect: 'reconnect the MCP server',
  stop_task: 'stop its background work',
}

/** Warns of a settings file that is not JSON, since Claude Code skips such a file without a word. */
export function brokenSettings(path: string): Notice {
  const text = `${withMarks(path)} is not valid JSON, so Claude Code skips all of it, deny rules and hooks included.`
  return { ...warning(text), isStanding: true }
}

function settingsFault({ file, path, message }: JsonObject): Notice {
  const name = asText(file) ?? 'A settings file'
  if (!path && /JSON/.test(asText(message) ?? '')) return brokenSettings(name)
  const text = `${withMarks(name)} has an error, so Claude Code skips some or all of it.`
  return { ...warning(text, [path, message].filter(Boolean).join(': ')), isStanding: true }
}

function newsOfStart({ mode: expected }: Facts, { account, current_permission_mode }: JsonObject): Notice[] {
  const { tokenSource, apiKeySource, apiProvider } = asObject(account)
  const isLoggedOut = tokenSource === 'none' && !apiKeySource && apiProvider === 'firstParty'
  const mode = canonicalMode(asText(current_permission_mode) ?? '')
  return [
    isLoggedOut && warning('Claude Code is not logged in. Open this agent as a Terminal and type /login.'),
    expected &&
      mode &&
      mode !== expected &&
      warning(`Claude Code has started in "${modeName(mode)}", not "${modeName(expected)}".`),
  ].filter((told) => typeof told === 'object' && told !== null)
}

/** `facts` are those from before the response. */
export function newsInResponse(facts: Facts, request: ControlRequest, { body, error }: ControlResponse): Meaning[] {
  if (!body) {
    const asked = ASKED_BY_USER[request.subtype]
    return asked ? [warning(`Claude Code could not ${asked}: ${oneLine(error ?? '')}`)] : []
  }
  switch (request.subtype) {
    case 'initialize':
      return newsOfStart(facts, body)
    case 'get_settings':
      return objectsIn(body.errors).map(settingsFault)
    case 'mcp_status':
      return [{ kind: 'servers', servers: serversIn(body.mcpServers) }]
    default:
      return []
  }
}

/** Older versions answer a change with no body, so the request itself is the fallback. */
export function factsFromResponse(facts: Facts, request: ControlRequest, body: JsonObject): Facts {
  switch (request.subtype) {
    case 'initialize':
      return {
        mode: modeOr(facts.mode, asText(body.current_permission_mode)),
        commands: objectsIn(body.commands).map(readCommand),
        models: objectsIn(body.models).flatMap(({ value, displayName, resolvedModel, supportedEffortLevels }) =>
          typeof value === 'string'
            ? [
                {
                  value,
                  label: asText(displayName) ?? value,
                  resolved: asText(resolvedModel),
                  efforts: textsIn(supportedEffortLevels),
                },
              ]
            : [],
        ),
      }
    case 'get_settings': {
      const effort = asText(asObject(body.applied).effort)
      if (request.only) return { effort }
      const isByMode = facts.model === undefined && asObject(body.effective).model === MODEL_BY_MODE
      return {
        effort,
        ...modelChange(facts, asText(asObject(body.applied).model)),
        ...(isByMode && { chosenModel: MODEL_BY_MODE }),
      }
    }
    case 'get_context_usage':
      return { contextLimit: asNumber(body.maxTokens) }
    case 'set_model':
      return { ...modelChange(facts, asText(body.model) ?? request.model), chosenModel: request.model }
    case 'set_permission_mode':
      return { mode: canonicalMode(asText(body.mode) ?? request.mode) }
    default:
      return {}
  }
}
