import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc finds undefined names, and knows the browser's.
      'no-undef': 'off',
      complexity: ['error', 15],
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Names from a capture must stay text: use dom.js.',
        })),
      ],
    },
  },
];
