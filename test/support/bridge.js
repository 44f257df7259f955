// As in the app, the bridge is there before any of the page's code loads. A test that makes requests replaces it.
window.taskdeck = { platform: 'linux' }
