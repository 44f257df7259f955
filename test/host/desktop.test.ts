// Electron's desktop objects cannot be had for another system, so these stand in for them and report as its source does.
import { EventEmitter } from 'node:events'
import { readFileSync } from 'node:fs'
import { app, Notification } from 'electron'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import { showBadge } from '../../src/main/badge'
import { menuTemplate } from '../../src/main/menu-template'
import { Notifier, windowsAppId } from '../../src/main/notifications'
import { drawEye } from '../../src/main/presence'
import { guardQuitting } from '../../src/main/quitting'

vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events')
  class Notification extends EventEmitter {
    static isSupported = () => Notification.report !== 'unsupported'
    show = () => this.emit(Notification.report)
    close() {}
  }
  const app = Object.assign(new EventEmitter(), { quit: vi.fn(), setBadgeCount: vi.fn(), dock: { bounce: vi.fn() } })
  return { Notification, app, nativeImage: { createFromDataURL: (url) => `image of ${url}` } }
})
vi.mock('../../resources/icon.png?asset', () => ({ default: 'icon' }))

const PLATFORMS = ['linux', 'win32', 'darwin']
const windowWith = (state = {}) =>
  Object.assign(new EventEmitter(), {
    ...{ isDestroyed: () => false, isFocused: () => false, isFullScreen: () => false },
    ...{ hide: vi.fn(), flashFrame: vi.fn(), setFullScreen: vi.fn(), ...state },
  })

beforeEach(() => void vi.spyOn(process, 'on').mockReturnValue(process))
afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.clearAllMocks()
  app.removeAllListeners()
})

describe.for(PLATFORMS)('on %s', (platform) => {
  function notify(report, kind = 'finished') {
    vi.useFakeTimers()
    Notification.report = report
    const desktop = { drawEye: vi.fn(), showUnannounced: vi.fn() }
    const notifier = new Notifier(desktop, platform)
    notifier.show({ kind, agentId: 'a', title: 'Title', body: 'Body' })
    return { notifier, ...desktop }
  }

  test.for(['unsupported', 'failed', 'nothing'])('the icon tells of a notification that reports %s', (report) => {
    const { notifier, drawEye, showUnannounced } = notify(report)
    vi.runAllTimers()
    notifier.withdraw('a')
    expect(drawEye).toHaveBeenCalledOnce()
    expect(showUnannounced.mock.calls).toEqual([[['a']], [[]]])
  })

  test('a notification that is shown is enough, where that report can be believed', () => {
    const { drawEye } = notify('show')
    vi.runAllTimers()
    expect(drawEye).toHaveBeenCalledTimes(platform === 'win32' ? 1 : 0)
  })

  test('neither a request nor news that has been seen stays on the icon', () => {
    expect(notify('failed', 'needsYou').showUnannounced).not.toHaveBeenCalled()
    const { notifier, showUnannounced } = notify('nothing')
    notifier.withdraw('a')
    vi.runAllTimers()
    expect(showUnannounced.mock.lastCall?.[0] ?? []).toEqual([])
  })

  test('the icon bounces or flashes, unless the window has the focus', () => {
    const windows = [windowWith(), windowWith({ isFocused: () => true })]
    for (const window of windows) drawEye(window, platform)
    const counts = [app.dock.bounce, ...windows.map(({ flashFrame }) => flashFrame)].map(
      ({ mock }) => mock.calls.length,
    )
    expect(counts).toEqual(platform === 'darwin' ? [1, 0, 0] : [0, 1, 0])
  })

  test('the badge is shown, and taken away', () => {
    const window = windowWith({ setOverlayIcon: vi.fn(), setIcon: vi.fn() })
    showBadge(window, { count: 2, picture: 'two' }, platform)
    showBadge(window, { count: 0 }, platform)
    const shown = [app.setBadgeCount, window.setIcon, window.setOverlayIcon].map(({ mock }) => mock.calls.flat())
    expect(shown).toEqual(
      {
        darwin: [[2, 0], [], []],
        linux: [[2, 0], ['image of two', 'icon'], []],
        win32: [[], [], ['image of two', '2 agents waiting', null, '']],
      }[platform],
    )
  })

  test('Settings and Quit are in the first menu, once', () => {
    const entries = [{ id: 'settings', menu: 'file', label: 'Settings', enabled: true }]
    const menus = menuTemplate(entries, { platform, version: '1' })
    const placesOf = (name) =>
      menus.filter(({ submenu }) => submenu?.some(({ id, role }) => (id ?? role) === name)).map(({ label }) => label)
    const first = platform === 'darwin' ? 'Taskdeck' : 'File'
    expect(['settings', 'quit', 'paste'].map(placesOf)).toEqual([[first], [first], ['Edit']])
  })

  test('closing the window quits, but on a Mac only Quit does', async () => {
    const [window, preventDefault] = [windowWith(), vi.fn()]
    const hub = { agents: [], forward: vi.fn(async () => {}), leave: vi.fn(async () => {}) }
    guardQuitting(window, hub, async () => {}, platform)
    window.emit('close', { preventDefault })
    if (platform === 'darwin') {
      expect([window.hide.mock.calls.length, hub.forward.mock.calls.length]).toEqual([1, 0])
      app.emit('before-quit', { preventDefault })
    }
    await expect.poll(() => app.quit.mock.calls.length).toBe(1)
    expect(hub.leave).toHaveBeenCalledOnce()
    preventDefault.mockClear()
    window.emit('close', { preventDefault })
    expect(preventDefault).not.toHaveBeenCalled()
  })
})

test("a Mac's window leaves full screen before it hides", () => {
  const window = windowWith({ isFullScreen: () => true })
  guardQuitting(window, {}, async () => {}, 'darwin')
  window.emit('close', { preventDefault() {} })
  expect([window.setFullScreen.mock.calls, window.hide.mock.calls]).toEqual([[[false]], []])
  window.emit('leave-full-screen')
  expect(window.hide).toHaveBeenCalledOnce()
})

test("Windows is given the installer's app id, or else the program's path", () => {
  const { appId } = parse(readFileSync(new URL('../../electron-builder.yml', import.meta.url), 'utf8'))
  expect([true, false].map((isPackaged) => windowsAppId(isPackaged, 'C:\\e.exe'))).toEqual([appId, 'C:\\e.exe'])
})
