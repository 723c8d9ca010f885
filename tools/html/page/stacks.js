// The tree of all call stacks, and its functions and source lines.

const INLINED = 1;
const IN_KERNEL = 2;
const SCHEDULER = 4;

/** Nodes are in depth-first order, so a node's descendants are those from it up to its `end`. Node 0 is the root. */
export class Stacks {
  /** @param {import('./unpack.js').Packed} packed */
  constructor(packed) {
    this.names = packed.header.functions;
    this.binaries = packed.header.binaries;
    this.files = packed.header.files;
    this.binary = packed.ids('function.binary');
    this.flags = packed.ids('function.flags');
    /** Line 0 stands for none. */
    this.lineFile = packed.ids('line.file');
    this.lineNumber = packed.ids('line.number');
    this.lineFunction = packed.ids('line.function');

    this.function = packed.ids('node.function');
    this.count = this.function.length;
    this.parent = new Int32Array(this.count);
    this.end = new Int32Array(this.count).fill(this.count);
    const climbs = packed.ids('node.climb');
    for (let node = 1; node < this.count; node++) {
      let parent = node - 1;
      for (let climb = climbs[node]; climb > 0; climb--) {
        this.end[parent] = node;
        parent = this.parent[parent];
      }
      this.parent[node] = parent;
    }
  }

  /** @param {number} id */
  isInlined(id) {
    return (this.flags[id] & INLINED) !== 0;
  }

  /** @param {number} id */
  isInKernel(id) {
    return (this.flags[id] & IN_KERNEL) !== 0;
  }

  /** @param {number} id */
  isScheduler(id) {
    return (this.flags[id] & SCHEDULER) !== 0;
  }

  /** @param {number} id */
  binaryOf(id) {
    return this.binaries[this.binary[id]];
  }

  /** @param {number} id */
  fileNameOf(id) {
    return this.binaryOf(id).replace(/^\/.*\//, '');
  }

  /** @param {number} node */
  *children(node) {
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) yield child;
  }

  /**
   * Marks the functions whose names hold the text, in either case.
   * @param {string} text
   */
  matching(text) {
    const wanted = text.toLowerCase();
    return Uint8Array.from(this.names, (name, id) => Number(id !== 0 && name.toLowerCase().includes(wanted)));
  }
}
