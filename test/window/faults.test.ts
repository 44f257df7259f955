// Each fault must end with the right list, and nothing lost.
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { chmodSync, readdirSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pace } from 'node:timers/promises'
import { describe, expect } from 'vitest'
import { BIN } from '../support/command.js'
import { spokenNames } from '../support/names.js'
import { claudesIn, hasStubbornChild, processesIn, STUBBORN_CHILD } from '../support/processes.js'
import { hasStored, ROOT } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { init, jsonLines, wrote } from '../support/streams.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'
import { ELECTRON, SWITCHES, windowEnv } from '../support/window.js'

/** An agent on a list of two tasks, with its overlay open. `frames` gives every state that the overlay has been in. */
async function openOnList(open, sandbox) {
  sandbox.writeTask('job', 1, 'Dig')
  sandbox.writeTask('job', 2, 'Plant')
  const deck = await open(sandbox.project, '--list', 'job')
  await expect.poll(deck.selectedTab).toBe('project idle 0/2')
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Dig, pending', 'Plant, pending'])
  await deck.page.evaluate(`void (window.spokenNames = ${spokenNames})`)
  await deck.overlay.evaluate((overlay) => {
    window.drawn = new Set()
    const note = () => window.drawn.add(window.spokenNames([...overlay.querySelectorAll('[role=treeitem]')]).join('; '))
    new MutationObserver(note).observe(overlay, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    })
  })
  return { ...deck, frames: () => deck.page.evaluate(() => [...window.drawn]) }
}

/** Stands in for Claude Code, to misbehave as the real one will not on demand. It has written one list by then. */
function misbehave(sandbox, script) {
  sandbox.write('list.jsonl', jsonLines(init(randomUUID()), wrote('x Dig', '> Plant')))
  sandbox.write('end.jsonl', jsonLines(wrote('x Dig', 'x Plant')))
  const real = sandbox.env.TASKDECK_CLAUDE
  sandbox.write(
    'stand-in',
    `#!/bin/sh\ncase "$PWD $1" in */project\\ -p) cd ..; cat list.jsonl; ${script};; *) exec ${real} "$@";; esac\n`,
  )
  chmodSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'stand-in')), 0o755)
}

async function expectAnotherAgentWorks(deck, sandbox) {
  sandbox.model.on('other job', create('Fine'), complete(1))
  await deck.launchAgent(sandbox.makeFolder('other'))
  await expect.poll(deck.selectedTab).toBe('other idle')
  await deck.send('other job')
  await expect.poll(deck.selectedTab).toBe('other idle 1/1')
}

describe.runIf(process.platform === 'linux')('processes', () => {
  test('a killed agent takes no other tab with it', async ({ openAgent, model, sandbox }) => {
    const midway = gate()
    model.on('first job', create('One'), begin(1), gate())
    model.on('second job', create('Two'), [midway, complete(1)])
    const deck = await openAgent('first job')
    await deck.main.getByText('Doing One').waitFor()
    const [{ pid }] = claudesIn(sandbox)
    await deck.launchAgent(sandbox.makeFolder('other'))
    await expect.poll(deck.selectedTab).toBe('other idle')
    await deck.send('second job')
    await midway.reached
    process.kill(pid, 'SIGKILL')
    midway.open()
    await expect.poll(deck.tabTexts).toEqual(['project failed 0/1', 'other idle 1/1'])
  })

  test('a killed app leaves no agent, command or child running', async ({ openAgent, model, sandbox }) => {
    model.on('job', call('Bash', { command: STUBBORN_CHILD }), gate())
    const deck = await openAgent('job')
    await deck.page.getByRole('button', { name: 'Allow once' }).click()
    await expect.poll(() => hasStubbornChild(sandbox)).toBe(true)
    sandbox.prepareTerminal()
    const options = { folder: sandbox.project, taskTools: 'tasks', askForList: false }
    await deck.ask({ type: 'start', kind: 'terminal', options })
    await deck.ask({ type: 'start-command', folder: sandbox.project, command: 'sleep 600' })
    await expect.poll(deck.tabTexts).toEqual(['project working', 'project (2) idle', 'sleep 600 working'])
    await deck.close('SIGKILL')
    await expect.poll(() => processesIn(sandbox)).toEqual([])
  })

  test('an app that is killed in mid-save comes back with one whole state', async ({
    open,
    openAgent,
    model,
    sandbox,
  }) => {
    model.on('job', create('One'), complete(1), create('Two'), say('Resting'))
    const deck = await openAgent('job')
    await expect.poll(deck.selectedTab).toBe('project idle 1/2')
    await deck.prompt.fill('the old draft')
    await expect.poll(() => hasStored(sandbox, 'the old draft') && hasStored(sandbox, 'Two')).toBe(true)

    // Long enough that the kill comes while it is being written.
    const text = 'the new draft '.repeat(60_000)
    const tabs = join(sandbox.env.TASKDECK_HOME, 'tabs')
    const watcher = watch(tabs, () => deck.close('SIGKILL'))
    const { state } = await deck.ask({ type: 'snapshot' })
    await deck.ask({ type: 'save-draft', agentId: state.selectedId, text })
    await deck.exited.finally(() => watcher.close())

    const again = await open()
    await expect.poll(again.tabTexts).toEqual(['project ended 1/2'])
    expect(['the old draft', text]).toContain(await again.prompt.inputValue())
    expect(await again.page.getByRole('alert').count()).toBe(0)
    await expect.poll(() => readdirSync(tabs)).toEqual([`${state.selectedId}.json`])
  })

  test('an agent that never reads its input and ignores SIGTERM holds nothing up, and is ended', async ({
    openAgent,
    sandbox,
  }) => {
    misbehave(sandbox, `trap '' TERM; while :; do sleep 1; done`)
    const deck = await openAgent('job')
    await expect.poll(deck.progress).toBe('1 of 2 tasks complete')
    await deck.send('more than a pipe holds '.repeat(5_000))
    await expectAnotherAgentWorks(deck, sandbox)
    await deck.press('Control+1')
    await expect.poll(deck.progress).toBe('1 of 2 tasks complete')
    await deck.press('Control+w')
    await deck.page.getByRole('alertdialog').getByRole('button', { name: 'Close' }).click()
    await expect.poll(() => processesIn(sandbox).filter(({ command }) => command.includes('stand-in'))).toEqual([])
    expect(await deck.tabTexts()).toEqual(['other idle 1/1'])
  })

  test.for([
    ['standard output', `yes 'noise {"a":'`],
    ['standard error', 'yes noise >&2'],
    ['one endless line', `tr '\\0' x </dev/zero`],
  ])('a flood on %s costs no list and no other tab', async ([, flood], { openAgent, sandbox }) => {
    misbehave(
      sandbox,
      `${flood} & until [ -e enough ]; do sleep 0.1; done; kill $!; wait; echo; cat end.jsonl; sleep 600`,
    )
    const deck = await openAgent('job')
    await expect.poll(deck.progress).toBe('1 of 2 tasks complete')
    await expectAnotherAgentWorks(deck, sandbox)
    sandbox.write('enough', '')
    await expect.poll(deck.tabTexts).toEqual(['project working 2/2', 'other idle 1/1'])
  })

  test("a command's flood costs no list and no other tab", async ({ open, sandbox }) => {
    sandbox.write('end.jsonl', jsonLines(wrote('x Dig')))
    const script = `cd; yes out & a=$!; yes err >&2 & until [ -e enough ]; do sleep 0.1; done; kill $a $!; wait; echo; cat end.jsonl`
    const deck = await open('run', '--', 'sh', '-c', script)
    await deck.log.getByText('out').first().waitFor()
    await expectAnotherAgentWorks(deck, sandbox)
    sandbox.write('enough', '')
    await deck.tab(/ended 1\/1/).waitFor()
  })
})

// In these, a pause is part of the fault. No check waits on one.
describe('files', () => {
  test('a task file that is truncated, and rewritten 5 to 80 ms later, never leaves the list', async ({
    open,
    sandbox,
  }) => {
    const deck = await openOnList(open, sandbox)
    for (const gap of [5, 10, 20, 40, 80]) {
      sandbox.write('claude-config/tasks/job/1.json', '')
      await pace(gap)
      sandbox.writeTask('job', 1, `Dig ${gap}`)
      await expect.poll(deck.taskNames).toEqual([`Dig ${gap}, pending`, 'Plant, pending'])
    }
    expect((await deck.frames()).filter((frame) => !/^Dig.*; Plant/.test(frame))).toEqual([])
  })

  test('of two writes 30 ms apart, the second stands', async ({ open, sandbox }) => {
    const deck = await openOnList(open, sandbox)
    for (let round = 0; round < 5; round++) {
      sandbox.writeTask('job', 1, `Was ${round}`)
      await pace(30)
      sandbox.writeTask('job', 1, `Now ${round}`)
      await expect.poll(deck.taskNames).toEqual([`Now ${round}, pending`, 'Plant, pending'])
    }
  })

  test('a change every 300 ms for ten seconds shows as it goes', async ({ open, sandbox }) => {
    const deck = await openOnList(open, sandbox)
    for (let step = 1; step <= 34; step++) {
      sandbox.writeTask('job', 1, `Step ${step}`)
      await Promise.all([pace(300), expect.poll(deck.taskNames).toEqual([`Step ${step}, pending`, 'Plant, pending'])])
    }
  })

  test("Claude's folder is removed and made again", async ({ open, sandbox }) => {
    const deck = await openOnList(open, sandbox)
    for (const subject of ['Water', 'Weed']) {
      rmSync(sandbox.env.CLAUDE_CONFIG_DIR, { recursive: true, maxRetries: 5 })
      await expect.poll(deck.taskNames).toEqual([])
      sandbox.writeTask('job', 1, subject)
      await expect.poll(deck.taskNames).toEqual([`${subject}, pending`])
    }
  })

  test.runIf(process.platform === 'linux')(
    'a list that may not be read says so, and comes back',
    async ({ open, sandbox }) => {
      if (process.getuid() === 0) sandbox.wrapper = 'setpriv --bounding-set -dac_override,-dac_read_search'
      const deck = await openOnList(open, sandbox)
      const folder = join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', 'job')
      chmodSync(folder, 0)
      await deck.overlay.getByText('permission').waitFor()
      expect(await deck.taskNames()).toEqual(['Dig, pending', 'Plant, pending'])
      chmodSync(folder, 0o755)
      sandbox.writeTask('job', 1, 'Dig', { status: 'completed' })
      await expect.poll(deck.taskNames).toEqual(['Dig, done', 'Plant, pending'])
      await deck.overlay.getByText('permission').waitFor({ state: 'detached' })
    },
  )

  test.runIf(process.platform === 'linux')(
    'a data folder that cannot be written is named, and the status is 1',
    async ({ sandbox }) => {
      chmodSync(sandbox.makeFolder('taskdeck'), 0o555)
      const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set', '-dac_override'] : []
      for (const command of [
        [process.execPath, BIN],
        [ELECTRON, ...SWITCHES, ROOT],
      ]) {
        const [program, ...args] = [...asUser, ...command]
        expect(spawnSync(program, args, { env: windowEnv(sandbox), encoding: 'utf8' })).toMatchObject({
          status: 1,
          stderr: expect.stringContaining(`${sandbox.env.TASKDECK_HOME} cannot be written: permission is denied`),
        })
      }
    },
  )

  // A user namespace has a limit of its own, so the machine's is left alone.
  const NO_WATCHES = `unshare --map-root-user sh -c 'echo 0 >/proc/sys/user/max_inotify_watches && exec "$@"' -`
  const canLimit = spawnSync(`${NO_WATCHES} true`, { shell: true }).status === 0

  test.runIf(canLimit)('with no file watchers left, it polls and says so', async ({ open, sandbox }) => {
    sandbox.wrapper = NO_WATCHES
    const deck = await openOnList(open, sandbox)
    await deck.page.getByText('no file watchers left').waitFor()
    sandbox.writeTask('job', 1, 'Dig', { status: 'completed' })
    await expect.poll(deck.taskNames).toEqual(['Dig, done', 'Plant, pending'])
  })
})
