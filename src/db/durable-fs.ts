import fs from 'node:fs';
import { NodeFS } from '@electric-sql/pglite/nodefs';

interface Stream {
  /** The descriptor of an open file. A directory has none. */
  nfd?: number;
  node: unknown;
}

interface WithNodeFs {
  NODEFS: { stream_ops: { fsync?(stream: Stream): number }; realPath(node: unknown): string };
}

/** PGlite's file system ignores fsync, so a power cut could lose what was acknowledged. This one obeys. */
export class DurableFs extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    const preRun = [...(emscriptenOpts.preRun ?? []), addFsync];
    return { emscriptenOpts: { ...emscriptenOpts, preRun } };
  }
}

function addFsync(module: unknown): void {
  const { NODEFS } = module as WithNodeFs;
  NODEFS.stream_ops.fsync = (stream) => {
    if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node));
    else fs.fsyncSync(stream.nfd);
    return 0;
  };
}

/** Flushes a file or a directory. */
export function syncPath(path: string): void {
  // Windows can flush neither a directory nor a file that is open only for reading.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
