// Writes the protocol's types for the page's type check, from the schema of the server that the tests have built.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { compile } from "json-schema-to-typescript";

/**
 * The compiler drops a `$ref` that has other keywords beside it. And a field that may be absent may be null in a command, but
 * seldom is in an event, so the two are not told apart.
 */
function simplify(key, node) {
  if (Array.isArray(node) && ["type", "anyOf"].includes(key)) return node.filter((kind) => (kind.type ?? kind) !== "null");
  if (typeof node?.$ref !== "string") return node;
  const { $ref, properties, required } = node;
  return properties?.type ? { allOf: [{ $ref }, { type: "object", properties: { type: properties.type }, required }] } : { $ref };
}

const target = new URL("../target/", import.meta.url);
const server = spawn(new URL("debug/server-under-test", target).pathname, ["--memory", "--listen", "127.0.0.1:0"], { stdio: ["ignore", "pipe", "ignore"] });
try {
  const [line] = await once(createInterface(server.stdout), "line");
  const schema = JSON.parse(await (await fetch(`http://${line.split("ws://")[1]}/schema.json`)).text(), simplify);
  mkdirSync(new URL("web-types", target), { recursive: true });
  writeFileSync(new URL("web-types/protocol.d.ts", target), await compile(schema, "Message", { additionalProperties: false }));
} finally {
  server.kill();
}
