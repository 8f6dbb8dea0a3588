// Asks a server what it serves: the model, its markers, its way of splitting text and its chat template. Only `piecesOf`
// is ever given any of the user's text.
import * as v from "valibot";
import type { ChatMessages } from "../../protocol/backend";
import { badInput } from "../../protocol/problem";
import type { Marker } from "../../prompt/layout";
import { FAMILY_MARKERS } from "../../text/markers";
import type { ServerLayout, ServerSettings } from "./address";
import { NOT_A_SERVER, refused, type Http } from "./http";

export interface ServerInfo {
  readonly model: string;
  readonly isLlamaServer: boolean;
  readonly contextTokens: number;
  readonly layout: Exclude<ServerLayout, "auto">;
  readonly markers: Partial<Record<Marker, string>>;
  readonly hasTokeniser: boolean;
  /** As in Qwen's and Llama 3's tokenisers, where ":\n" and ".name" are single tokens. Others join "\n" to its indentation. */
  readonly joinsPunctuation: boolean;
}

export async function discover(http: Http, settings: ServerSettings, signal: AbortSignal): Promise<ServerInfo> {
  const listing = v.safeParse(MODEL_LIST, await http.json("v1/models", undefined, signal));
  if (!listing.success) throw http.fault("gave no list of models", NOT_A_SERVER);
  const card = chooseModel(listing.output.data, settings.model, http);
  const served = { model: card.id, isLlamaServer: card.owned_by === "llamacpp" };
  const probe = ["a:\n    b", ...Object.values(FAMILY_MARKERS).flatMap((markers) => Object.values(markers))].join("\n");
  const pieces = await piecesOf(probe, http, served, signal);
  const has = (marker: string): boolean => pieces?.includes(marker) ?? false;
  const detected = FAMILIES.find((family) => has(FAMILY_MARKERS[family].prefix) && has(FAMILY_MARKERS[family].middle));
  const layout = settings.layout === "auto" ? (detected ?? "plain") : settings.layout;
  if (settings.layout === "auto" && !pieces) {
    const message = `${http.server} has no /tokenize, so its model's prompt layout cannot be detected.`;
    throw refused(message, "Name it in draftline.server.layout, or with --server-layout.");
  }
  // Some models have a family's three main markers, but not those for a repository.
  const markers = Object.entries(layout === "plain" ? {} : FAMILY_MARKERS[layout]).filter(
    ([name, text]) => has(text) || !["repository", "file"].includes(name) || (!pieces && layout === "qwen"),
  );
  return {
    ...served,
    contextTokens: card.max_model_len ?? card.meta?.n_ctx ?? ASSUMED_CONTEXT_TOKENS,
    layout,
    markers: Object.fromEntries(markers),
    hasTokeniser: pieces !== undefined,
    // vLLM gives pieces in their stored form, where a newline is "Ċ".
    joinsPunctuation: pieces ? has(":\n") || has(":Ċ") : layout === "qwen",
  };
}

type Served = Pick<ServerInfo, "model" | "isLlamaServer">;

/** The text of each token, with markers read as the server would read them in a prompt. Undefined with no tokeniser. */
export async function piecesOf(
  text: string,
  http: Http,
  { model, isLlamaServer }: Served,
  signal: AbortSignal,
): Promise<unknown[] | undefined> {
  const body = isLlamaServer
    ? { content: text, with_pieces: true }
    : { prompt: text, return_token_strs: true, add_special_tokens: false };
  const reply = v.safeParse(PIECES, await optional(http.json("tokenize", { model, ...body }, signal)));
  if (!reply.success) return undefined;
  return "token_strs" in reply.output ? reply.output.token_strs : reply.output.tokens.map(({ piece }) => piece);
}

/** The model's own chat template, rendered once by the server around two placeholders. */
export async function chatTemplateOf(
  http: Http,
  { model, isLlamaServer }: Served,
  signal: AbortSignal,
): Promise<(messages: ChatMessages) => string> {
  const messages = (["system", "user"] as const).map((role) => ({ role, content: `DRAFTLINE_${role}` }));
  const render = async (): Promise<unknown> => {
    if (isLlamaServer) return http.json("apply-template", { model, messages }, signal);
    const { tokens } = Object(await http.json("tokenize", { model, messages }, signal)) as { tokens?: unknown };
    return http.json("detokenize", { model, tokens }, signal);
  };
  const reply = v.safeParse(RENDERED_CHAT, await optional(render()));
  if (!reply.success)
    throw badInput(`The server gave no chat template for ${model}.`, 'Set the instruct model to "none".');
  return (texts) =>
    reply.output.prompt.replace(/DRAFTLINE_(system|user)/g, (_, role: keyof ChatMessages) => texts[role]);
}

function chooseModel(cards: readonly ModelCard[], model: string, { server }: Http): ModelCard {
  const only = cards.length === 1 ? cards[0] : undefined;
  const card = model === "" ? only : cards.find(({ id, aliases }) => id === model || aliases?.includes(model));
  if (card) return card;
  const names = cards.slice(0, 12).map(({ id }) => id.slice(0, 100));
  const what = model === "" ? `has ${cards.length} models` : `has no model "${model}"`;
  throw refused(`${server} ${what}.`, `Set draftline.server.model, or --server-model, to one of: ${names.join(", ")}.`);
}

/** A gateway may pass on nothing but the standard routes. */
function optional(reply: Promise<unknown>): Promise<unknown> {
  return reply.catch((error: { status?: number }) => {
    if ([400, 403, 404, 405, 422, 501].includes(error.status ?? 0)) return undefined;
    throw error as Error;
  });
}

const FAMILIES = Object.keys(FAMILY_MARKERS) as (keyof typeof FAMILY_MARKERS)[];
const ASSUMED_CONTEXT_TOKENS = 4096;

const COUNT = v.fallback(v.optional(v.pipe(v.number(), v.minValue(1))), undefined);
const MODEL_CARD = v.object({
  id: v.pipe(v.string(), v.maxLength(500)),
  aliases: v.nullish(v.array(v.string())),
  owned_by: v.nullish(v.string()),
  max_model_len: COUNT,
  meta: v.nullish(v.object({ n_ctx: COUNT })),
});
type ModelCard = v.InferOutput<typeof MODEL_CARD>;
const MODEL_LIST = v.object({ data: v.pipe(v.array(MODEL_CARD), v.minLength(1)) });
const RENDERED_CHAT = v.object({ prompt: v.pipe(v.string(), v.includes("DRAFTLINE_user")) });
const PIECES = v.union([
  v.object({ token_strs: v.array(v.unknown()) }),
  v.object({ tokens: v.array(v.object({ piece: v.unknown() })) }),
]);
