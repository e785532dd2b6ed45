// The little of Node.js that the JavaScript starter uses.

declare module "node:process" {
  export const stdin: unknown;
}

declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
