export const CHANNELS = {
  request: 'taskdeck:request',
  changes: 'taskdeck:changes',
  terminalOutput: 'taskdeck:terminal-output',
  pickFolder: 'taskdeck:pick-folder',
  pickLog: 'taskdeck:pick-log',
  openErrorLog: 'taskdeck:open-error-log',
  openInEditor: 'taskdeck:open-in-editor',
  showMenu: 'taskdeck:show-menu',
  menuPick: 'taskdeck:menu-pick',
  showBadge: 'taskdeck:show-badge',
  quitRequested: 'taskdeck:quit-requested',
  quit: 'taskdeck:quit',
} as const
