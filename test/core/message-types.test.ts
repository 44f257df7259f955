import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readEvents, unknownTypeOf } from '../../src/core/formats/claude/read-events'

/** The members of `StdoutMessage` in the Agent SDK's `sdk.d.ts`, in its release for this version of Claude Code. */
const SDK = {
  claudeCodeVersion: '2.1.358',
  types: [
    'active_goal',
    'assistant',
    'auth_status',
    'control_cancel_request',
    'control_request',
    'control_response',
    'conversation_reset',
    'keep_alive',
    'prompt_suggestion',
    'rate_limit_event',
    'result',
    'stream_event',
    'system/api_retry',
    'system/background_tasks_changed',
    'system/commands_changed',
    'system/compact_boundary',
    'system/control_request_progress',
    'system/elicitation_complete',
    'system/files_persisted',
    'system/hook_progress',
    'system/hook_response',
    'system/hook_started',
    'system/informational',
    'system/init',
    'system/local_command_output',
    'system/memory_recall',
    'system/mirror_error',
    'system/model_refusal_fallback',
    'system/model_refusal_no_fallback',
    'system/notification',
    'system/permission_denied',
    'system/plugin_install',
    'system/session_state_changed',
    'system/session_writes_lost',
    'system/status',
    'system/task_notification',
    'system/task_progress',
    'system/task_started',
    'system/task_updated',
    'system/thinking_tokens',
    'system/worker_shutting_down',
    'tool_progress',
    'tool_use_summary',
    'user',
  ],
}
/** Claude Code sends these too. */
const UNTYPED = ['command_lifecycle', 'system/model_fallback', 'system/session_title_changed']

const recordOf = (name, fields) => ({ type: name.split('/')[0], subtype: name.split('/')[1], ...fields })

test('the list of types is taken anew with each upgrade of Claude Code', () => {
  const { devDependencies } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'))
  expect(SDK.claudeCodeVersion).toBe(devDependencies['@anthropic-ai/claude-code'])
})

test('each type has a reader or is left out on purpose, and any other is unknown', () => {
  const names = [...SDK.types, ...UNTYPED, 'weather', 'system/weather', 'constructor']
  expect(names.flatMap((name) => unknownTypeOf(recordOf(name)) ?? [])).toEqual([
    'weather',
    'system/weather',
    'constructor',
  ])
})

// The scripted model cannot bring these about, so they are written as the SDK types them.
test.for([
  [
    'auth_status',
    { isAuthenticating: true, output: ['Open this:', 'https://sso.invalid'] },
    /waiting for a login.*sso\.invalid/,
  ],
  ['auth_status', { isAuthenticating: false, output: [], error: 'Expired' }, /could not log in.*Expired/],
  ['system/model_refusal_fallback', { fallback_model: 'other', content: 'Switched to Other' }, /Switched to Other/],
  ['system/model_refusal_no_fallback', { content: 'Not that' }, /refused.*Not that/],
  ['system/plugin_install', { status: 'failed', name: 'lint', error: 'Gone' }, /lint could not be installed.*Gone/],
  ['system/session_writes_lost', { error_code: 'ENOSPC', lost: ['transcript'] }, /disk is full/],
  ['system/status', { compact_result: 'failed', compact_error: 'Too long' }, /not be compacted.*Too long/],
  ['rate_limit_event', { rate_limit_info: { status: 'rejected', isUsingOverage: true } }, /pay for extra usage/],
])('%s is told to the user', ([name, fields, told]) => {
  const { text, detail } = readEvents(recordOf(name, fields)).find(({ kind }) => kind === 'notice')
  expect(`${text} ${detail}`).toMatch(told)
})
