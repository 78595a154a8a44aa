// Nx cannot load TypeScript by itself on Node 20.
const load = (file) => require('tsx/cjs/api').require(file, __filename).default;

module.exports = { operator: load('./src/operator.ts'), operation: load('./src/operation.ts') };
