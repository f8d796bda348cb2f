import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { vi } from "vitest";

const HOST = "127.0.0.1";
const SLOTS = 16_384;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

class Node {
  folder = mkdtempSync(join(tmpdir(), "partitia-redis-"));

  constructor(port, busPort) {
    this.address = { host: HOST, port };
    this.busPort = busPort;
  }

  async start() {
    const settings = {
      bind: HOST,
      port: this.address.port,
      "cluster-enabled": "yes",
      "cluster-port": this.busPort,
      appendonly: "yes",
      appendfsync: "always",
    };
    const options = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
    this.process = spawn("redis-server", options, { cwd: this.folder });
    await new Promise((resolve, reject) => {
      let log = "";
      this.process.stdout.on("data", (text) => {
        log += text;
        if (log.includes("Ready to accept connections")) resolve();
      });
      this.process.on("error", reject).on("exit", () => reject(new Error(`redis-server ended:\n${log}`)));
    });
    this.client = new Redis(this.address);
  }

  /** It keeps its connections, and after `thaw` does what they sent meanwhile. */
  freeze() {
    this.process.kill("SIGSTOP");
  }

  thaw() {
    this.process.kill("SIGCONT");
  }

  /** As a crash would. */
  async kill() {
    this.client?.disconnect();
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }
}

/** Three masters on loopback, each in a folder of its own. */
export class RedisCluster {
  nodes = [];

  async start() {
    const ports = await freePorts(6);
    this.nodes = [0, 1, 2].map((i) => new Node(ports[i], ports[3 + i]));
    const firstSlotOf = (i) => Math.round((SLOTS * i) / 3);
    for (const [i, node] of this.nodes.entries()) {
      await node.start();
      await node.client.cluster("SET-CONFIG-EPOCH", i + 1);
      await node.client.cluster("ADDSLOTSRANGE", firstSlotOf(i), firstSlotOf(i + 1) - 1);
      for (const { address, busPort } of this.nodes.slice(0, i))
        await node.client.call("CLUSTER", "MEET", HOST, address.port, busPort);
    }
    await this.whole();
  }

  async whole() {
    for (const { client } of this.nodes) {
      await vi.waitUntil(async () => (await client.cluster("INFO")).includes("cluster_state:ok"), 30_000);
    }
  }

  async stop() {
    for (const node of this.nodes) {
      await node.kill();
      rmSync(node.folder, { recursive: true });
    }
  }
}
