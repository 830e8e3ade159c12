// node jobs.js begin|finish PORT: the two halves of a run, between which the server is killed and started again.

import assert from "node:assert/strict";
import { once } from "node:events";
import { FlowProducer, Queue, Worker } from "bullmq";

const [phase, port] = process.argv.slice(2);
const connection = { host: "127.0.0.1", port: Number(port) };
const queue = new Queue("jobs", { connection });
const hour = 3_600_000;

const processors = {
  plain: (job) => job.data.number,
  // It fails once in each half.
  flaky: (job) => {
    if (job.attemptsMade < 2) throw new Error(`attempt ${job.attemptsMade}`);
    return "third time";
  },
  sum: async (job) => Object.values(await job.getChildrenValues()).reduce((a, b) => a + b),
};

// Works until each of these jobs has completed, or has failed for the first time.
async function workOn(ids) {
  const pending = new Set(ids);
  const settings = { backoffStrategy: (attempts) => (attempts === 1 ? hour : 20) };
  const worker = new Worker("jobs", (job) => processors[job.name](job), { connection, settings });
  const settle = (job) => pending.delete(job.id) && pending.size === 0 && worker.emit("settled");
  worker.on("completed", settle);
  worker.on("failed", (job) => job.attemptsMade === 1 && settle(job));
  await once(worker, "settled");
  await worker.close();
}

async function begin() {
  const child = (jobId, number, delay) => ({ name: "plain", queueName: "jobs", data: { number }, opts: { jobId, delay } });
  const flows = new FlowProducer({ connection });
  await flows.add({
    name: "sum",
    queueName: "jobs",
    opts: { jobId: "parent" },
    children: [child("early", 40, 0), child("late", 2, hour)],
  });
  await flows.close();
  await queue.add("plain", { number: 1 }, { jobId: "soon", delay: 100 });
  await queue.add("plain", { number: 7 }, { jobId: "later", delay: hour });
  await queue.add("flaky", {}, { jobId: "retried", attempts: 3, backoff: { type: "custom" } });
  await workOn(["early", "soon", "retried"]);
}

async function finish() {
  assert.deepEqual(await queue.getJobCounts("completed", "delayed", "waiting-children"), {
    completed: 2,
    delayed: 3,
    "waiting-children": 1,
  });
  for (const job of await queue.getDelayed()) await job.changeDelay(100);
  await workOn(["later", "retried", "parent"]);

  const results = Object.fromEntries((await queue.getCompleted()).map((job) => [job.id, job.returnvalue]));
  assert.deepEqual(results, { early: 40, late: 2, parent: 42, soon: 1, later: 7, retried: "third time" });
  assert.equal((await queue.getJob("retried")).attemptsMade, 3);
}

await { begin, finish }[phase]();
await queue.close();
