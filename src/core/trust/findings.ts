// What a folder's own files would make Claude Code run, or allow without asking.
import { asObject, asText, isObject, objectsIn, textsIn, type JsonObject } from '../json'
import { commandLine } from '../text'

export interface Finding {
  /** Where it is set. */
  file: string
  kind: string
  /** The command, rule or value itself. */
  detail: string
}

export type Found = Omit<Finding, 'file'>

export const ALLOW_RULE = 'Allow rule'

const WIDER_MODES = ['acceptEdits', 'auto', 'bypassPermissions']

/** Any other variable can start a program (`NODE_OPTIONS`, `PATH`) or send the user's key elsewhere. */
const HARMLESS_VARIABLE =
  /^(CLAUDE_CODE_(TASK_LIST_ID|ENABLE_TASKS|ENABLE_TODO_TOOLS|EXPERIMENTAL_AGENT_TEAMS|MAX_\w+)|ANTHROPIC_MODEL|MAX_\w+_TOKENS|(API|BASH|MCP)_\w*TIMEOUT(_MS)?|DISABLE_(TELEMETRY|ERROR_REPORTING|AUTOUPDATER))$/

/** Settings that name a program, matched by their endings so that new ones are caught too. */
const NAMES_A_PROGRAM = /(Helper|AuthRefresh|CredentialExport|Wrapper)$/
/** Settings that load other people's code, turn a guard off, or open a place to the agent. */
const WIDENING_SETTINGS = [
  'sandbox',
  'disableAllHooks',
  'autoMode',
  'autoMemoryDirectory',
  'extraKnownMarketplaces',
  'additionalMarketplaces',
  'remoteControlAtStartup',
  'skipDangerousModePermissionPrompt',
]

const written = (value: unknown) => asText(value) ?? JSON.stringify(value)
const each = (kind: string, details: string[]) => details.map((detail): Found => ({ kind, detail }))
const isSet = (value: unknown) => Boolean(value) && (!isObject(value) || Object.keys(value).length > 0)

/** What a hook or an MCP server runs, as one line. */
function whatRuns(config: JsonObject): string {
  const { command, args, url, prompt, env, headersHelper } = config
  const line = typeof command === 'string' ? [command, commandLine(textsIn(args))] : [written(url ?? prompt ?? config)]
  const variables = Object.entries(asObject(env)).map(([name, value]) => `${name}=${written(value)}`)
  return [...variables, ...line, headersHelper && `(headers from ${written(headersHelper)})`].filter(Boolean).join(' ')
}

function hooksIn(hooks: unknown): Found[] {
  return Object.entries(asObject(hooks)).flatMap(([event, matchers]) =>
    each(
      `${event} hook`,
      objectsIn(matchers).flatMap((matcher) => objectsIn(matcher.hooks).map(whatRuns)),
    ),
  )
}

export function foundInSettings(settings: JsonObject): Found[] {
  const { allow, additionalDirectories, defaultMode } = asObject(settings.permissions)
  const variables = Object.entries(asObject(settings.env)).filter(([name]) => !HARMLESS_VARIABLE.test(name))
  const plugins = Object.entries(asObject(settings.enabledPlugins)).filter(([, isOn]) => isOn)
  const others = Object.entries(settings).flatMap(([name, value]): Found[] => {
    const command = NAMES_A_PROGRAM.test(name) ? value : asObject(value).command
    if (isSet(command)) return [{ kind: name, detail: written(command) }]
    return WIDENING_SETTINGS.includes(name) && isSet(value) ? [{ kind: name, detail: written(value) }] : []
  })
  return [
    ...hooksIn(settings.hooks),
    ...others,
    ...each(
      'Variable',
      variables.map(([name, value]) => `${name}=${written(value)}`),
    ),
    ...each(
      'Plugin',
      plugins.map(([name]) => name),
    ),
    ...each(
      'Permission mode',
      WIDER_MODES.filter((mode) => mode === defaultMode),
    ),
    ...each(ALLOW_RULE, textsIn(allow)),
    ...each('Extra folder', textsIn(additionalDirectories)),
  ]
}

/** Claude Code sends these prompts by itself, when they are due. */
export function foundInSchedule({ tasks }: JsonObject): Found[] {
  return objectsIn(tasks).map(({ cron, prompt }) => ({
    kind: 'Scheduled prompt',
    detail: `${written(cron)}: ${written(prompt)}`,
  }))
}

export function foundInServers({ mcpServers }: JsonObject): Found[] {
  return Object.entries(asObject(mcpServers)).map(([name, server]) => ({
    kind: 'MCP server',
    detail: `${name}: ${whatRuns(asObject(server))}`,
  }))
}
