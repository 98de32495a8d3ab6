// Written by `kmgen setup opencode`. It hands OpenCode's events to kmgen, and never fails.
import { execFile } from "node:child_process";

export const Kmgen = async ({ client, directory }) => {
  const ask = (moment, session_id, more) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000, windowsHide: true };
      const child = execFile("kmgen", ["assistant-hook", moment], options, (_, out) => resolve(out));
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ session_id, cwd: directory, ...more }));
    })
      .then(JSON.parse)
      .then((reply) => reply.systemMessage ?? reply.hookSpecificOutput.additionalContext)
      .catch(() => "");
  const memories = new Map();

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!memories.has(sessionID)) memories.set(sessionID, ask("start", sessionID));
      const memory = await memories.get(sessionID);
      if (memory) output.system.push(memory);
    },
    "chat.message": async ({ sessionID }, output) => {
      const part = output.parts.find((each) => each.type === "text");
      const matches = part && (await ask("prompt", sessionID, { prompt: part.text }));
      if (matches) part.text += `\n\n${matches}`;
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (!["read", "edit", "write", "apply_patch"].includes(tool)) return;
      const brief = await ask("edit", sessionID, { tool_input: args });
      if (brief) output.output += `\n\n${brief}`;
    },
    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      const message = await ask("stop", event.properties.sessionID);
      if (message) await client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
    },
  };
};
