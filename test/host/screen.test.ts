import { expect, test, vi } from 'vitest'
import { Screen } from '../../src/host/system/screen'

function attachedScreen() {
  const outputs = []
  const screen = new Screen('agent', (output) => outputs.push(output))
  const pty = {
    isPaused: false,
    write: vi.fn(),
    pause: () => (pty.isPaused = true),
    resume: () => (pty.isPaused = false),
  }
  screen.pty = pty
  screen.attach()
  return { screen, pty, outputs }
}

test('a program waits while the window is behind, and goes on when it catches up or goes away', async () => {
  const { screen, pty, outputs } = attachedScreen()
  const flood = 'x'.repeat(300_000)
  for (const catchUp of [() => screen.acknowledge(flood.length), () => screen.detach()]) {
    screen.print(flood)
    await screen.lastLines(1)
    expect([outputs.at(-1).data.length, pty.isPaused]).toEqual([flood.length, true])
    catchUp()
    expect(pty.isPaused).toBe(false)
  }
})

test("a new window gets the screen and its modes, and answers the program's questions in the host's place", async () => {
  const { screen, pty, outputs } = attachedScreen()
  screen.print('\x1b[?1000;1006h\x1b[?25lhello\x1b[6n')
  screen.attach()
  await screen.lastLines(1)
  for (const part of ['hello', '\x1b[?1000h', '\x1b[?1006h', '\x1b[?25l']) expect(outputs.at(-1).data).toContain(part)
  expect(pty.write).not.toHaveBeenCalled()

  screen.detach()
  screen.print('\x1b[6n')
  await expect.poll(() => pty.write.mock.calls).toEqual([['\x1b[1;6R']])
})
