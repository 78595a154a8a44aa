// Nx cannot load TypeScript by itself on Node 20.
module.exports = require('tsx/cjs/api').require('./src/operation.ts', __filename);
