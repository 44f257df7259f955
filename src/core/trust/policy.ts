// How the user's answer about a folder reaches Claude Code.
import { asObject, textsIn, type JsonObject } from '../json'

/** `restricted`: agents start without the folder's settings. */
export type TrustAnswer = 'trusted' | 'restricted'

export interface FolderPolicy {
  isRestricted: boolean
  /** The folder's own permissions. Claude Code ignores them until it has recorded trust itself, so we pass them on. */
  allow: string[]
  additionalDirectories: string[]
}

export const NO_POLICY: FolderPolicy = { isRestricted: false, allow: [], additionalDirectories: [] }

export function trustedPolicy(settingsFiles: JsonObject[]): FolderPolicy {
  const all = (key: string) => settingsFiles.flatMap(({ permissions }) => textsIn(asObject(permissions)[key]))
  return { ...NO_POLICY, allow: all('allow'), additionalDirectories: all('additionalDirectories') }
}

/** Whether a rule's path starts at the project, as in `Edit(/src/**)`. */
const isFromProjectRoot = (rule: string) => /^\w+\(\/(?!\/)/.test(rule)

/**
 * `--settings` takes any rule as it is, but would start a rule's path somewhere else.
 * `--allowedTools` starts it at the project, but splits a rule that has brackets and commas inside.
 */
export function policyArguments({ isRestricted, allow }: FolderPolicy): string[] {
  const rules = allow.filter(isFromProjectRoot)
  return [
    ...(isRestricted ? ['--setting-sources', 'user'] : []),
    ...(rules.length > 0 ? ['--allowedTools', ...rules] : []),
  ]
}

export function policySettings({ allow, additionalDirectories }: FolderPolicy): JsonObject {
  const rules = allow.filter((rule) => !isFromProjectRoot(rule))
  return rules.length + additionalDirectories.length > 0 ? { permissions: { allow: rules, additionalDirectories } } : {}
}
