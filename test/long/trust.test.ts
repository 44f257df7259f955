import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { restoreDataFolder } from '../support/fixtures.js'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { withSlashes } from '../support/paths.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, say } from '../support/scripted-model.js'
import { configureFolder, hooks } from '../support/settings.js'

const TRUST = { type: 'trust', answer: 'trusted' }
const RESTRICT = { type: 'trust', answer: 'restricted' }
const CANCEL = { type: 'deny', reason: '' }

async function asked(agent) {
  await agent.reaches('needs-you')
  const [{ kind, findings }] = agent.info().requests
  expect(kind).toBe('trust')
  return findings.map(({ file, kind, detail }) => `${withSlashes(file)}: ${kind}: ${detail}`)
}

const trustInClaude = (sandbox, folder) =>
  sandbox.write('claude-config/.claude.json', { projects: { [withSlashes(folder)]: { hasTrustDialogAccepted: true } } })

describe.each(Object.keys(CLAUDE))('Claude Code %s', (version) => {
  test('runs nothing before the answer, nothing without the settings, and all once trusted', async ({
    host,
    model,
    sandbox,
  }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    configureFolder(sandbox)
    sandbox.commitProject()
    sandbox.git('config', 'core.fsmonitor', `${sandbox.marking('monitor')}; false`)
    model.on('job', call('Bash', { command: 'git status' }), call('Bash', { command: 'node -e 1' }))
    const agent = await host.start('first job')
    expect(await asked(agent)).toEqual([
      `.claude/settings.json: SessionStart hook: ${sandbox.marking('hook')}`,
      '.claude/settings.json: Allow rule: Bash(node -e 1)',
      `.mcp.json: MCP server: theirs: sh -c '${sandbox.marking('server')}'`,
      `git's configuration: core.fsmonitor: ${sandbox.marking('monitor')}; false`,
    ])
    await agent.ask('complete-path', { typed: 'mcp' })
    expect([sandbox.marks(), model.requests, agent.outbox()]).toEqual([[], [], ['queued: first job']])

    await agent.answer(RESTRICT)
    await expect.poll(() => agent.info().requests[0]?.target).toBe('node -e 1')
    expect(agent.info().requests[0].grants[0].reach).toMatch(/for this session only$/)
    await agent.answer({ type: 'allow' })
    await agent.reaches('idle')
    expect([sandbox.marks(), agent.info().omissions]).toEqual([[], ['folder-settings']])

    await expect.poll(() => hasSaved(sandbox, 'Done.')).toBe(true)
    await agent.ask('review-trust')
    await asked(agent)
    await agent.answer(TRUST)
    await agent.turn('second job')
    expect(sandbox.marks()).toEqual(['hook', 'monitor', 'server'])
  })
})

test("after Trust the folder's rules and folders apply, and Claude's own record is not touched", async ({
  host,
  model,
  sandbox,
}) => {
  const allow = ['Bash(node -e "f(1,2), g")', 'Edit(/src/**)']
  sandbox.write('project/.claude/settings.json', { permissions: { allow, additionalDirectories: ['../other'] } })
  sandbox.write('other/notes', 'text')
  const write = (path) => call('Write', { file_path: join(sandbox.project, path), content: 'x' })
  const read = call('Read', { file_path: join(sandbox.home, 'other', 'notes') })
  model.on('job', call('Bash', { command: 'node -e "f(1,2), g"' }), write('src/a'), read, write('b'))
  const agent = await host.start('job')
  await asked(agent)
  await agent.answer(TRUST)
  await expect.poll(() => agent.info().requests[0]?.target).toBe('b')
  expect(existsSync(join(sandbox.project, 'src', 'a'))).toBe(true)
  expect(readFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, '.claude.json'), 'utf8')).not.toContain(
    '"hasTrustDialogAccepted": true',
  )
  const options = { folder: sandbox.project, taskTools: 'tasks', askForList: true }
  expect((await host.ask({ type: 'preview-launch', kind: 'conversation', options })).command).toContain('Edit(/src/**)')
})

test('a folder that only narrows or describes starts at once', async ({ host, sandbox }) => {
  const env = { CLAUDE_CODE_TASK_LIST_ID: 'shared' }
  sandbox.write('project/.claude/settings.json', {
    model: 'haiku',
    env,
    hooks: {},
    permissions: { deny: ['Bash'], defaultMode: 'plan' },
  })
  sandbox.write(
    'project/.claude/skills/tidy/SKILL.md',
    '---\nname: tidy\ndescription: Use when: hooks are untidy\n---\nHello!`there`',
  )
  sandbox.write('project/.mcp.json', { mcpServers: {} })
  sandbox.write('project/CLAUDE.md', 'Be brief.')
  sandbox.commitProject()
  sandbox.write('project/.git/hooks/pre-commit', '#!/bin/sh\n')
  sandbox.write('claude-config/settings.json', hooks({ SessionStart: sandbox.marking('own') }))
  await (await host.start('job')).reaches('idle')
  expect([sandbox.marks(), host.state.folderAnswers]).toEqual([['own'], []])
})

const SERVER = { mcpServers: { theirs: { url: 'http://127.0.0.1:9/' } } }

test.for([
  ['.mcp.json', SERVER, 'MCP server: theirs: http://127.0.0.1:9/'],
  ['project/.claude/settings.local.json', hooks({ Stop: 'make' }), 'Stop hook: make'],
  [
    'project/sub/.claude/settings.json',
    `\ufeff${JSON.stringify({ apiKeyHelper: 'get-key' })}\r\n`,
    'apiKeyHelper: get-key',
  ],
  ['project/sub/.claude/settings.json', { statusLine: { type: 'command', command: 'line' } }, 'statusLine: line'],
  ['project/sub/.claude/settings.json', { env: { NODE_OPTIONS: '-r ./x' } }, 'Variable: NODE_OPTIONS=-r ./x'],
  ['project/sub/.claude/settings.json', { enabledPlugins: { 'a@b': true, 'c@d': false } }, 'Plugin: a@b'],
  [
    'project/sub/.claude/settings.json',
    { permissions: { defaultMode: 'acceptEdits' } },
    'Permission mode: acceptEdits',
  ],
  ['project/.claude/skills/a/SKILL.md', '---\r\nallowed-tools: Bash\r\n---\r\nHi', 'Allowed tools: Bash'],
  ['project/.claude/commands/deep/a.md', 'Status: !`make all`', 'Command: make all'],
  ['project/.claude/agents/a.md', '---\n"permission\\x4dode": acceptEdits\n---', 'Permission mode: acceptEdits'],
  ['project/.claude/agents/a.md', '---\ndescription: a: b\nhooks:\n  Stop: x\n---', 'Hooks: hooks:\n  Stop: x'],
  [
    'project/sub/.claude/scheduled_tasks.json',
    { tasks: [{ cron: '* * * * *', prompt: 'Push' }] },
    'Scheduled prompt: * * * * *: Push',
  ],
  ['project/.git/hooks/post-index-change', '#!/bin/sh', 'Git hook: post-index-change'],
])('from a subfolder, %s is found: %j', async ([path, content, found], { host, sandbox }) => {
  sandbox.commitProject()
  sandbox.write(path, content)
  const agent = await host.start(undefined, { folder: sandbox.makeFolder('project/sub') })
  expect(await asked(agent)).toEqual([expect.stringContaining(`${path.split('/').at(-1)}: ${found}`)])
})

test('a settings file that cannot be checked is asked about, and holds nothing up', async ({ host, sandbox }) => {
  needs.posix()
  symlinkSync('/dev/zero', join(sandbox.makeFolder('project/.claude'), 'settings.json'))
  expect(await asked(await host.start())).toEqual([
    '.claude/settings.json: Cannot be checked: it is not an ordinary file',
  ])
})

test('Cancel closes an empty tab, and keeps a message', async ({ host, model, sandbox }) => {
  configureFolder(sandbox)
  for (const agent of [await host.start(), await host.start('job')]) {
    await asked(agent)
    await agent.answer(CANCEL)
  }
  const [agent, ...others] = host.state.order.map(host.agent)
  await agent.reaches('ended')
  expect([others, agent.outbox(), sandbox.marks(), model.requests, host.state.folderAnswers]).toEqual([
    [],
    ['not-sent: job'],
    [],
    [],
    [],
  ])
})

test('one answer serves every tab in the folder and outlives a restart, until it is withdrawn', async ({ sandbox }) => {
  configureFolder(sandbox)
  symlinkSync(sandbox.project, join(sandbox.home, 'link'), 'junction')
  const first = (await restart(sandbox)).host
  const agents = [await first.start('job'), await first.start('job', { folder: join(sandbox.home, 'link') })]
  await Promise.all(agents.map(asked))
  await agents[0].answer(TRUST)
  await Promise.all(agents.map((agent) => agent.reaches('idle')))

  const { host, agents: restored } = await restart(sandbox, first)
  expect(host.state.folderAnswers).toEqual([{ folder: sandbox.project, answer: 'trusted' }])
  await restored[0].turn('more')
  await host.ask({ type: 'forget-trust', folder: sandbox.project })
  await restored[1].ask('send', { text: 'more' })
  await asked(restored[1])
})

test('a restored tab asks once its folder has gained a hook, and a quit keeps its message', async ({ sandbox }) => {
  const first = (await restart(sandbox)).host
  await (await first.start('job')).reaches('idle')
  const { host, agent } = await restart(sandbox, first)
  configureFolder(sandbox)
  await agent.ask('send', { text: 'more' })
  await asked(agent)
  expect([(await restart(sandbox, host)).agent.outbox(), sandbox.marks()]).toEqual([['not-sent: more'], []])
})

test.for(['conversation', 'terminal'])(
  'a past session asks before it is resumed as a %s',
  async (kind, { host, model, sandbox }) => {
    model.on('job', say('Over'))
    const outside = sandbox.startOutside('job')
    await outside.end()
    configureFolder(sandbox)
    await asked(await host.open(outside.sessionId, kind))
    expect(sandbox.marks()).toEqual([])
  },
)

test("a worktree asks about the commit that it will hold, and about git's hooks", async ({ host, sandbox }) => {
  sandbox.write('project/.claude/settings.json', hooks({ SessionStart: sandbox.marking('hook') }))
  sandbox.commitProject()
  rmSync(join(sandbox.project, '.claude'), { recursive: true })
  sandbox.write('project/.git/hooks/post-checkout', `#!/bin/sh\n${sandbox.marking('checkout')}\n`)
  chmodSync(join(sandbox.project, '.git', 'hooks', 'post-checkout'), 0o755)
  await (await host.start('job')).reaches('idle')

  for (const [worktree, program] of [
    ['new', CLAUDE.current],
    ['old', CLAUDE['2.1.63']],
  ]) {
    sandbox.env.TASKDECK_CLAUDE = program
    await host.ask({ type: 'forget-trust', folder: sandbox.project })
    const agent = await host.start('job', { worktree })
    expect(await asked(agent)).toEqual([
      '.git/hooks/post-checkout: Git hook: post-checkout',
      `.claude/settings.json, in HEAD: SessionStart hook: ${sandbox.marking('hook')}`,
    ])
    await agent.answer(RESTRICT)
    await agent.reaches('idle')
    expect([sandbox.marks(), agent.info().workFolder]).toEqual([
      [],
      join(sandbox.project, '.claude', 'worktrees', worktree),
    ])
  }
})

test('trust in Claude Code counts, and reaches worktrees, but no other repository', async ({ host, sandbox }) => {
  configureFolder(sandbox)
  sandbox.commitProject()
  trustInClaude(sandbox, sandbox.project)
  sandbox.git('worktree', 'add', '../linked')
  for (const folder of [sandbox.project, join(sandbox.home, 'linked')])
    await (await host.start('job', { folder })).reaches('idle')

  configureFolder(sandbox, 'project/vendor')
  sandbox.git('init', 'vendor')
  configureFolder(sandbox, 'posing')
  sandbox.write('posing/.git', readFileSync(join(sandbox.home, 'linked', '.git'), 'utf8'))
  for (const folder of ['project/vendor', 'posing'])
    await asked(await host.start('job', { folder: join(sandbox.home, folder) }))
})

test('trust reaches below a folder only if git calls it a repository, and never past a .git', async ({
  host,
  sandbox,
}) => {
  sandbox.commitProject()
  for (const folder of ['downloads/.git', 'project/vendor/.git']) sandbox.makeFolder(folder)
  for (const folder of ['downloads', 'project']) {
    await (await host.start('job', { folder: join(sandbox.home, folder), trust: true })).reaches('idle')
  }
  for (const folder of ['downloads/app', 'project/vendor', 'project/app']) configureFolder(sandbox, folder)
  const startIn = (folder) => host.start('job', { folder: join(sandbox.home, folder) })
  for (const folder of ['downloads/app', 'project/vendor']) await asked(await startIn(folder))
  await (await startIn('project/app')).reaches('idle')
})

test("a first release's tabs are trusted, and a withdrawal of that holds", async ({ sandbox }) => {
  restoreDataFolder(sandbox, 'format-1')
  configureFolder(sandbox)
  const { host, agent } = await restart(sandbox)
  expect(host.state.folderAnswers.map(({ folder }) => folder).sort()).toEqual(
    ['docs', 'project', 'shop', 'tools'].map((name) => join(sandbox.home, name)),
  )
  await agent.turn('job')
  expect(sandbox.marks()).toEqual(['hook', 'server'])
  await host.ask({ type: 'forget-trust', folder: sandbox.project })
  await asked(await (await restart(sandbox, host)).host.start('job'))
})

test('the user\'s own "Always allow" is no reason to ask', async ({ host, model, sandbox }) => {
  model.on('job', call('Bash', { command: 'node -e "f(1)"' }))
  const agent = await host.start('job')
  await agent.reaches('needs-you')
  await agent.answer({ type: 'allow', grant: 0 })
  await agent.reaches('idle')
  const { permissions } = JSON.parse(readFileSync(join(sandbox.project, '.claude', 'settings.local.json'), 'utf8'))
  await (await host.start('job')).reaches('idle')

  sandbox.write('project/.claude/settings.local.json', { permissions: { allow: [...permissions.allow, 'Bash'] } })
  expect(await asked(await host.start('job'))).toEqual(['.claude/settings.local.json: Allow rule: Bash'])
})

test("a submodule's programs are asked about, and do not run without the settings", async ({
  host,
  model,
  sandbox,
}) => {
  sandbox.git('init', 'inner')
  sandbox.git('-C', 'inner', 'commit', '--allow-empty', '--message=Start')
  sandbox.commitProject()
  sandbox.git('-C', 'inner', 'config', 'core.fsmonitor', sandbox.marking('monitor'))
  model.on('job', call('Bash', { command: 'git status' }))
  const agent = await host.start('job')
  expect(await asked(agent)).toEqual([`git's configuration: core.fsmonitor: ${sandbox.marking('monitor')}`])
  await agent.answer(RESTRICT)
  await agent.reaches('idle')
  expect(sandbox.marks()).toEqual([])
})

test('a Terminal without the settings asks again though Claude Code trusts its folder, and Cancel changes nothing', async ({
  host,
  sandbox,
}) => {
  configureFolder(sandbox)
  sandbox.prepareTerminal()
  host.inner.services.trust.set(sandbox.project, 'restricted')
  const agent = await host.start('the job', { kind: 'terminal' })
  await expect.poll(() => agent.entries('text')).toHaveLength(1)
  await agent.reaches('idle')
  await agent.ask('review-trust')
  await asked(agent)
  await agent.answer(CANCEL)
  await agent.reaches('ended')
  expect([sandbox.marks(), host.state.folderAnswers]).toEqual([[], [{ folder: sandbox.project, answer: 'restricted' }]])
})
