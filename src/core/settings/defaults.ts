import type { Settings } from './schema'

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  fontSize: 13,
  claudeProgram: '',
  runAs: 'conversation',
  launch: { taskTools: 'tasks', askForList: true },
  notifications: { needsYou: true, failed: true, finished: true },
  keepsAgents: false,
  idleMinutes: 60,
  pinsTasks: false,
  keys: {},
}
