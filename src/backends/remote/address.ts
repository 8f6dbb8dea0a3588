// What the user says about a team's server, checked once.
import { badInput } from "../../protocol/problem";

export const SERVER_LAYOUTS = ["auto", "qwen", "starcoder", "deepseek", "plain"] as const;
export type ServerLayout = (typeof SERVER_LAYOUTS)[number];

export interface ServerSettings {
  readonly address: URL;
  /** Empty for the server's only model. */
  readonly model: string;
  readonly layout: ServerLayout;
  readonly key?: string;
}

/** The server's root, ending in a slash. A mistaken text is not repeated in the message, since it may hold a key. */
export function parseServerAddress(text: string): URL {
  const url = /^https?:\/\//i.test(text.trim()) && URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url)
    throw badInput("The server's address is not a web address.", "Write it as https://host:port or http://host:port.");
  if (url.username || url.password || url.search)
    throw badInput("The server's address has a name, a password or a query in it.", `Leave that out. ${KEY_REMEDY}`);
  return new URL(`${url.origin}${url.pathname.replace(/(?<!\/)\/+$/, "").replace(/\/v1(\/completions)?$/, "")}/`);
}

/** Whether others on the network could read what is sent. */
export function isUnprotected({ protocol, hostname }: URL): boolean {
  return protocol === "http:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function describeServer({ model, layout }: { model: string; layout: string }, { host }: URL): string {
  const how = layout === "plain" ? "sees only the text before the cursor" : `${layout} layout`;
  return `${model.split(/[\\/]/).at(-1)} on ${host} (${how})`;
}

export const KEY_REMEDY =
  'Give the key with "Draftline: Set Server Key", or on the command line in DRAFTLINE_SERVER_KEY.';
