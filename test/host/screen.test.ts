import { expect, test, vi } from 'vitest'
import { Screen } from '../../src/host/system/screen'

function viewerOf(screen) {
  const viewer = Object.assign((output) => viewer.outputs.push(output), { outputs: [] })
  screen.attach(viewer)
  return viewer
}

function attachedScreen() {
  const screen = new Screen()
  const pty = {
    isPaused: false,
    write: vi.fn(),
    pause: () => (pty.isPaused = true),
    resume: () => (pty.isPaused = false),
  }
  screen.pty = pty
  return { screen, pty, viewer: viewerOf(screen) }
}

const FLOOD = 'x'.repeat(300_000)

test('a program waits while the window is behind, and goes on when it catches up or goes away', async () => {
  const { screen, pty, viewer } = attachedScreen()
  for (const catchUp of [() => screen.acknowledge(viewer, FLOOD.length), () => screen.detach(viewer)]) {
    screen.print(FLOOD)
    await screen.lastLines(1)
    expect([viewer.outputs.at(-1).data.length, pty.isPaused]).toEqual([FLOOD.length, true])
    catchUp()
    expect(pty.isPaused).toBe(false)
  }
})

test('a slow viewer holds up no other, is sent only so much, and gets the screen once it has caught up', async () => {
  const { screen, pty, viewer: fast } = attachedScreen()
  const slow = viewerOf(screen)
  for (const data of [...Array(6).fill(FLOOD), 'the end']) {
    screen.print(data)
    await screen.lastLines(1)
    screen.acknowledge(fast, data.length)
    expect(pty.isPaused).toBe(false)
  }
  expect([fast.outputs.length, slow.outputs.length]).toEqual([8, 5])

  screen.acknowledge(slow, 4 * FLOOD.length)
  await screen.lastLines(1)
  expect(slow.outputs.at(-1)).toMatchObject({ type: 'screen', data: expect.stringContaining('the end') })
})

test("a new window gets the screen and its modes, and answers the program's questions in the host's place", async () => {
  const { screen, pty, viewer } = attachedScreen()
  screen.print('\x1b[?1000;1006h\x1b[?25lhello\x1b[6n')
  const second = viewerOf(screen)
  await screen.lastLines(1)
  expect(second.outputs).toHaveLength(1)
  for (const part of ['hello', '\x1b[?1000h', '\x1b[?1006h', '\x1b[?25l'])
    expect(second.outputs[0].data).toContain(part)
  expect(pty.write).not.toHaveBeenCalled()

  for (const each of [viewer, second]) screen.detach(each)
  screen.print('\x1b[6n')
  await expect.poll(() => pty.write.mock.calls).toEqual([['\x1b[1;6R']])
})
