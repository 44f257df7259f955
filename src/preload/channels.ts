export const CHANNELS = {
  request: 'taskdeck:request',
  changes: 'taskdeck:changes',
  terminalOutput: 'taskdeck:terminal-output',
  pickFolder: 'taskdeck:pick-folder',
  pickLog: 'taskdeck:pick-log',
  quitRequested: 'taskdeck:quit-requested',
  quit: 'taskdeck:quit',
} as const
