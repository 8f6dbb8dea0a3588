// Asks the server how far apart two tokens were, at the first place where two answers differ.
import type { LlamaServer } from "./llamaServer";

/** In logits; Infinity if either token is not among the likeliest. */
export async function gapAtSplit(server: LlamaServer, prompt: string, a: string, b: string): Promise<number> {
  const tokenize = async (text: string): Promise<number[]> =>
    (await server.post<{ tokens: number[] }>("/tokenize", { content: prompt + text, parse_special: true })).tokens;
  // An answer that ended first went on with its closing fence.
  const first = await tokenize(`${a}\n\`\`\``);
  const second = await tokenize(`${b}\n\`\`\``);
  const split = first.findIndex((token, i) => token !== second[i]);
  const body = { prompt: first.slice(0, split), n_predict: 1, n_probs: 10, temperature: 0, id_slot: 0 };
  const reply = await server.post<{ completion_probabilities }>("/completion", body);
  const logProbability = (token: number): number =>
    reply.completion_probabilities[0].top_logprobs.find(({ id }) => id === token)?.logprob;
  const gap = Math.abs(logProbability(first[split]) - logProbability(second[split]));
  return Number.isNaN(gap) ? Infinity : gap;
}
