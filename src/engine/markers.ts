// A GGUF model's prompt layout, and the tokens of its markers.
import type { LlamaModel } from "node-llama-cpp";
import type { Markers } from "../decoding/promptEncoder";
import type { Token } from "../decoding/tokens";
import { ALL_MARKERS, layoutFor, PLAIN } from "../prompt/families";
import type { Layout } from "../prompt/layout";
import type { LayoutChoice } from "../protocol/engine";

/** If the model lacks the chosen layout's markers, the layout is detected as for "auto". */
export function layoutOf(model: LlamaModel, name: string, choice: LayoutChoice = "auto"): Layout {
  const { general, tokenizer } = model.fileInfo.metadata;
  const names = [name, general.name, general.basename, tokenizer.ggml.pre].join(" ");
  const tokens = new Set(markerTokensOf(model).keys());
  return layoutFor(choice, names, tokens) ?? layoutFor("auto", names, tokens) ?? declaredLayout(model) ?? PLAIN;
}

export function markersOf(model: LlamaModel, layout: Layout): Markers {
  const { bos, eos, eot, shouldPrependBosToken } = model.tokens;
  const tokens = markerTokensOf(model);
  return {
    ...Object.fromEntries(Object.entries(layout.markers).map(([marker, text]) => [marker, tokens.get(text)])),
    start: (shouldPrependBosToken ? bos : null) ?? undefined,
    blank: tokens.get(END_OF_TEXT) ?? bos ?? eos ?? eot ?? 0,
  };
}

/** Maps marker text to token, for every family's markers that the vocabulary has, whichever layout is used. */
export function markerTokensOf(model: LlamaModel): Map<string, Token> {
  const pieces = model.fileInfo.metadata.tokenizer.ggml.tokens;
  const texts = new Set([...ALL_MARKERS, END_OF_TEXT, ...Object.values(declaredLayout(model)?.markers ?? {})]);
  const found = new Map<string, Token>();
  pieces.forEach((piece, token) => {
    if (texts.has(piece)) found.set(piece, token);
  });
  return found;
}

/** The layout of a model whose family is unknown, but whose GGUF file names its three markers. */
function declaredLayout({ tokens: { infill }, fileInfo }: LlamaModel): Layout | undefined {
  const textOf = (token: number | null): string | undefined =>
    token === null ? undefined : fileInfo.metadata.tokenizer.ggml.tokens[token];
  const prefix = textOf(infill.prefix);
  const suffix = textOf(infill.suffix);
  const middle = textOf(infill.middle);
  return prefix && suffix && middle ? { name: "prefix-first", markers: { prefix, suffix, middle } } : undefined;
}

const END_OF_TEXT = "<|endoftext|>";
