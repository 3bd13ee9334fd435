declare module 'fs-native-extensions' {
  /** Takes an exclusive lock of the operating system on an open file, unless someone else has one. */
  export function tryLock(descriptor: number): boolean;
}
