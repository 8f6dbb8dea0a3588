// Asks a server what it serves: the program, the model, its layout and its chat template. No user text is sent.
import * as v from "valibot";
import { USUAL_CONTEXT_TOKENS } from "../../prompt/contextSize";
import { ALL_MARKERS, layoutFor, PLAIN } from "../../prompt/families";
import type { Layout } from "../../prompt/layout";
import { badInput } from "../../protocol/problem";
import type { ServerSettings } from "./address";
import type { ServerApi } from "./api";
import { NOT_A_SERVER, refused, type Http } from "./http";
import { Ollama } from "./ollama";
import { OpenAi } from "./openAi";

export interface ServerInfo {
  readonly model: string;
  readonly isInstruct: boolean;
  readonly isLlamaServer: boolean;
  readonly contextTokens: number;
  readonly layout: Layout;
  /**
   * Whether ":\n" and ".name" are single tokens, as in the tokenisers of Qwen and Llama 3. Other tokenisers join "\n"
   * to the indentation after it.
   */
  readonly joinsPunctuation: boolean;
}

export interface Served {
  readonly info: ServerInfo;
  readonly api: ServerApi;
}

export async function discover(http: Http, settings: ServerSettings, signal: AbortSignal): Promise<Served> {
  const card = chooseModel(await listModels(http, signal), settings.model, http);
  const model = card.id;
  const isLlamaServer = card.owned_by === "llamacpp";
  const openAi = new OpenAi(http, model, isLlamaServer);
  const probe = [":\n", ...ALL_MARKERS];
  const tokenised = await openAi.tokensAmong(probe, signal);
  const ollama = tokenised ? undefined : await Ollama.open(http, model, signal);
  // Ollama lists its own models under this owner.
  if (!ollama && card.owned_by === "library")
    throw http.fault(
      "is Ollama, but its own API does not answer",
      "If a proxy is in front of it, let that pass on /api.",
    );
  const tokens = tokenised ?? (await ollama?.tokensAmong(probe));

  const names = ollama?.names ?? model;
  // The user may know better than a tokeniser which markers a model was trained on.
  const layout =
    layoutFor(settings.layout, names, tokens) ??
    (tokens && settings.layout === "auto" ? PLAIN : layoutFor(settings.layout, names));
  if (!layout) {
    const message = `${http.server} has no /tokenize, so its model's prompt layout cannot be detected.`;
    throw refused(message, "Name it in draftline.server.layout, or with --server-layout.");
  }
  const info = {
    model,
    isInstruct: ollama?.isInstruct || /instruct|chat|-it\b/i.test(model.split(/[\\/]/).at(-1) ?? ""),
    isLlamaServer,
    contextTokens: ollama?.contextTokens ?? card.max_model_len ?? card.meta?.n_ctx ?? USUAL_CONTEXT_TOKENS,
    layout,
    joinsPunctuation: tokens?.has(":\n") ?? layout.name === "qwen",
  };
  return { info, api: ollama ?? openAi };
}

export async function listModels(http: Http, signal: AbortSignal): Promise<ModelCard[]> {
  const listing = v.safeParse(MODEL_LIST, await http.json("v1/models", undefined, signal));
  if (!listing.success) throw http.fault("gave no list of models", NOT_A_SERVER);
  if (listing.output.data?.length) return listing.output.data;
  throw http.fault("has no models", 'Give it one, as with "ollama pull qwen2.5-coder:1.5b-base".');
}

/** The model's chat template, which the server renders around placeholders for the system text and `turns` turns. */
export async function chatTemplateOf(
  { api, info }: Served,
  turns: number,
  signal: AbortSignal,
): Promise<ServerChatTemplate> {
  const roleOf = (i: number): string => (i === 0 ? "system" : i % 2 === 1 ? "user" : "assistant");
  const messages = Array.from({ length: turns + 1 }, (_, i) => ({ role: roleOf(i), content: `DRAFTLINE_${i}_` }));
  const prompt = await api.renderChat(messages, signal);
  if (!prompt?.includes(`DRAFTLINE_${turns}_`))
    throw badInput(`The server gave no chat template for ${info.model}.`, 'Set the instruct model to "none".');
  return (texts) => prompt.replace(/DRAFTLINE_(\d+)_/g, (_, i: string) => texts[Number(i)] ?? "");
}

export type ServerChatTemplate = (texts: readonly string[]) => string;

function chooseModel(cards: readonly ModelCard[], model: string, { server }: Http): ModelCard {
  const only = cards.length === 1 ? cards[0] : undefined;
  const isNamed = ({ id, aliases }: ModelCard): boolean =>
    [model, `${model}:latest`].includes(id) || !!aliases?.includes(model);
  const card = model === "" ? only : cards.find(isNamed);
  if (card) return card;
  const names = cards.slice(0, 12).map(({ id }) => id.slice(0, 100));
  const what = model === "" ? `has ${cards.length} models` : `has no model "${model}"`;
  throw refused(`${server} ${what}.`, `Set draftline.server.model, or --server-model, to one of: ${names.join(", ")}.`);
}

const COUNT = v.fallback(v.optional(v.pipe(v.number(), v.minValue(1))), undefined);
const MODEL_CARD = v.object({
  id: v.pipe(v.string(), v.maxLength(500), v.regex(/^\P{Cc}*$/u)),
  aliases: v.nullish(v.array(v.string())),
  owned_by: v.nullish(v.string()),
  max_model_len: COUNT,
  meta: v.nullish(v.object({ n_ctx: COUNT })),
});
type ModelCard = v.InferOutput<typeof MODEL_CARD>;
const MODEL_LIST = v.object({ data: v.nullable(v.array(MODEL_CARD)) });
