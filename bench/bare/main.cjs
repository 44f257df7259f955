// The baseline: an Electron window with one line in it.
const { app, BrowserWindow } = require('electron')

app.setPath('userData', process.env.TASKDECK_HOME)
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 800 }).loadURL('data:text/html,<main>Hello</main>'))
