import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import { createNodeResolver, importX } from 'eslint-plugin-import-x'
import reactHooks from 'eslint-plugin-react-hooks'
import globals from 'globals'
import { readdirSync } from 'node:fs'
import { builtinModules } from 'node:module'
import typescript from 'typescript-eslint'

const NODE = `node:.*|${builtinModules.join('|')}`
const ELECTRON = 'electron(/.*)?'
const REACT = 'react(-dom)?(/.*)?|zustand(/.*)?'

/** Imports point inward: a layer may use itself, the layers named, and no runtime but its own. */
const LAYERS = {
  core: { mayUse: [], foreign: [NODE, ELECTRON, REACT] },
  host: { mayUse: ['core'], foreign: [ELECTRON, REACT] },
  client: { mayUse: ['core', 'host'], foreign: [ELECTRON, REACT] },
  cli: { mayUse: ['core', 'host', 'client'], foreign: [ELECTRON, REACT] },
  main: { mayUse: ['core', 'client', 'cli', 'preload'], foreign: [REACT] },
  preload: { mayUse: ['core'], foreign: [NODE, REACT] },
  renderer: { mayUse: ['core'], foreign: [NODE, ELECTRON] },
}

/** Inside these layers, a folder may import only those before it. Files at the top of the layer come first of all. */
const FOLDERS = {
  core: 'records team tasks formats trust launch log changes runs requests agent conversation steering settings protocol'.split(
    ' ',
  ),
  host: 'system storage git claude trust logs lists sessions changes sources tabs runs server'.split(' '),
}

const inSource = (...path) => [import.meta.dirname, 'src', ...path].join('/')

const layerZones = Object.entries(LAYERS).map(([layer, { mayUse }]) => ({
  target: inSource(layer),
  from: inSource(),
  except: [layer, ...mayUse],
  message: `${layer} may import only: ${mayUse.join(', ') || 'itself'}.`,
}))

const folderZones = Object.entries(FOLDERS).flatMap(([layer, order]) =>
  readdirSync(inSource(layer), { withFileTypes: true }).flatMap((entry) => {
    const rank = order.indexOf(entry.name)
    if (entry.isDirectory() && rank === -1) throw new Error(`Give src/${layer}/${entry.name} its place in FOLDERS.`)
    return order.slice(rank + 1).map((above) => ({
      target: inSource(layer, entry.name),
      from: inSource(layer, above),
      message: `${layer}/${entry.name} lies below ${layer}/${above}, so it may not import that.`,
    }))
  }),
)

const runtimeRules = Object.entries(LAYERS).map(([layer, { foreign }]) => {
  const patterns = [{ regex: `^(${foreign.join('|')})$`, message: `${layer} does not run there.` }]
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } }
})

export default defineConfig(
  globalIgnores(['out', 'dist', '.cache', 'test-results']),
  js.configs.recommended,
  {
    files: ['**/*.{ts,tsx}'],
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { eqeqeq: 'error' },
  },
  {
    files: ['src/renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['*.js', '{scripts,examples,bench}/**', 'test/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },

  {
    files: ['src/**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.tsx'] })],
    },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones: [...layerZones, ...folderZones] }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
    },
  },
  runtimeRules,
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "MemberExpression[object.name='Date'][property.name='now'], NewExpression[callee.name='Date'][arguments.length=0]",
          message: 'core has no clock: take the time as an argument.',
        },
      ],
    },
  },
)
