import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import reactHooks from 'eslint-plugin-react-hooks'
import globals from 'globals'
import { builtinModules } from 'node:module'
import typescript from 'typescript-eslint'

const LAYERS = ['core', 'host', 'cli', 'main', 'preload', 'renderer']
const NODE = `node:.*|${builtinModules.join('|')}`
const ELECTRON = 'electron(/.*)?'
const REACT = 'react(-dom)?(/.*)?|zustand(/.*)?'

/** Imports point inward: a layer may use itself, the layers named, and no runtime but its own. */
function boundary(layer, mayUse, foreignRuntimes) {
  const others = LAYERS.filter((other) => other !== layer && !mayUse.includes(other))
  const patterns = [
    {
      regex: `^(\\.\\./)+(src/)?(${others.join('|')})(/|$)`,
      message: `${layer} may import only: ${mayUse.join(', ') || 'itself'}.`,
    },
    { regex: `^(${foreignRuntimes.join('|')})$`, message: `${layer} does not run there.` },
  ]
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } }
}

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

  boundary('core', [], [NODE, ELECTRON, REACT]),
  boundary('host', ['core'], [ELECTRON, REACT]),
  boundary('cli', ['core', 'host'], [ELECTRON, REACT]),
  boundary('main', ['core', 'host', 'cli', 'preload'], [REACT]),
  boundary('preload', ['core'], [NODE, REACT]),
  boundary('renderer', ['core'], [NODE, ELECTRON]),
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
