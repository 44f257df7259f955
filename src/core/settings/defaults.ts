import type { Settings } from './schema'

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  fontSize: 13,
  claudeProgram: '',
  editor: '',
  runAs: 'conversation',
  launch: { taskTools: 'tasks', askForList: true },
  projects: [],
  notifications: { needsYou: true, failed: true, finished: true },
  keepsAgents: false,
  idleMinutes: 60,
  checkpointFileMb: 10,
  checkpointTotalMb: 1000,
  tabs: 'side',
  pinsTasks: false,
  optionAsMeta: false,
  keys: {},
}
