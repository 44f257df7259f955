// Takes the README's pictures from the built app, with the real Claude Code and a scripted model.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createSandbox, ROOT } from '../test/support/sandbox.js'
import { call, gate, say, think } from '../test/support/scripted-model.js'
import { begin, complete, create, todos, update } from '../test/support/task-calls.js'
import { openApp } from '../test/support/window.js'

const SERVER = "import { api } from './api'\n\nrouter.use('/health', health)\nrouter.use('/v1', api)\n"
const TASKS = {
  'Find where requests enter': 'Finding where requests enter',
  'Choose a limiter': 'Choosing a limiter',
  'Write the middleware': 'Writing the middleware',
  'Cover it with tests': 'Covering it with tests',
  'Document the headers': 'Documenting the headers',
  'Load test on staging': 'Load testing on staging',
  'Open the pull request': 'Opening the pull request',
}

/** Holds a reply back, so that the tasks have times to show. */
function taking(seconds) {
  const pause = gate()
  pause.reached.then(() => setTimeout(pause.open, seconds * 1000))
  return pause
}

async function photograph({ page }, name) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    await page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}-${colorScheme}.png`), animations: 'disabled' })
  }
}

const sandbox = await createSandbox()
const folder = sandbox.makeFolder('code/api')
const server = join(sandbox.makeFolder('code/api/src'), 'server.ts')
writeFileSync(server, SERVER)
writeFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, 'settings.json'), '{"permissions":{"defaultMode":"acceptEdits"}}')

const midway = gate()
const limited = { old_string: "router.use('/v1', api)", new_string: "router.use('/v1', authenticate, limit(100), api)" }
sandbox.model.on(
  'rate limiting',
  ...Object.entries(TASKS).map(([subject, activeForm]) => create(subject, { activeForm })),
  [update(6, { addBlockedBy: ['4'] }), update(7, { addBlockedBy: ['5', '6'] }), begin(1)],
  [taking(4), call('Read', { file_path: server })],
  [complete(1), begin(2)],
  [
    think('Keys are few.'),
    taking(7),
    say('A **sliding window** fits: keys are few and bursts are short.'),
    complete(2),
    begin(3),
  ],
  [taking(11), call('Write', { file_path: join(folder, 'src/limit.ts'), content: 'export {}\n'.repeat(58) })],
  call('Edit', { file_path: server, ...limited }),
  [complete(3), begin(4)],
  [taking(3), say('Starting with bursts across the window edge.'), midway],
)
sandbox.model.on(
  'flaky',
  todos('x Reproduce', '> Reset', '- Fix', '- Prove'),
  call('Bash', { command: 'npm run db:reset' }),
)
sandbox.model.on('migration', todos('x Map', 'x Audit', '> Migrate', '- Backfill', '- Compare'), gate())
sandbox.model.on('dependencies', todos('x React', 'x Vite', 'x ESLint'))

const deck = await openApp(sandbox, [folder, '--prompt', 'Add per-key rate limiting to the public API'])
try {
  for (const [name, prompt] of Object.entries({ shop: 'flaky', billing: 'migration', website: 'dependencies' })) {
    await deck.launchAgent(sandbox.makeFolder(`code/${name}`), 'todos')
    await deck.send(prompt)
  }
  await deck.tab('api').click()
  await midway.reached
  await deck.press('Control+t')
  await deck.page.mouse.move(0, 400)

  await photograph(deck, 'agent')

  await deck.press('Control+k')
  await deck.page.keyboard.type('watch a demo\n')
  await deck.tab('Search team').click()
  await deck.page.getByText('api needs you').waitFor()
  await deck.press('Control+t')
  await deck.press('2')
  for (const name of ['api', 'shop', 'billing', 'website']) {
    const tab = deck.page.getByRole('tab', { name: new RegExp(`^${name} `) })
    await tab.click({ button: 'middle' })
    if (name !== 'website') await deck.page.getByRole('button', { name: 'Close agent' }).click()
    await tab.waitFor({ state: 'detached' })
  }
  await deck.overlay.getByRole('option', { name: 'Write the new mapping' }).click({ position: { x: 120, y: 45 } })
  await photograph(deck, 'team')
} finally {
  await deck.close()
  await sandbox.dispose()
}
