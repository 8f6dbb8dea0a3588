// A GGUF model's tokeniser, with each token's exact bytes and the markers of its prompt layout.
import type { LlamaModel, Token as LlamaToken } from "node-llama-cpp";
import type { Markers } from "../decoding/promptEncoder";
import type { Token, Vocabulary } from "../decoding/tokens";
import { FAMILY_MARKERS } from "../text/markers";

export function vocabularyOf(model: LlamaModel): Vocabulary {
  const { tokens: pieces, model: kind } = model.fileInfo.metadata.tokenizer.ggml;
  const { blank: _blank, ...markers } = markersOf(model);
  const markerTokens = new Set(Object.values(markers));
  const known = new Map<Token, { bytes: Uint8Array; endsText: boolean }>();

  // The library's `detokenize` is no use here: it cannot give part of a character, and it drops some spaces.
  function describe(token: Token): { bytes: Uint8Array; endsText: boolean } {
    const attributes = model.getTokenAttributes(token as LlamaToken);
    const piece = pieces[token] ?? "";
    const isSpecial = attributes.control || attributes.unknown || attributes.unused || markerTokens.has(token);
    if (isSpecial || model.isEogToken(token as LlamaToken)) return { bytes: new Uint8Array(), endsText: true };
    if (attributes.userDefined) return { bytes: Buffer.from(piece), endsText: false };
    if (attributes.byte) return { bytes: Buffer.from(piece.slice(3, 5), "hex"), endsText: false };
    const bytes = kind === "gpt2" ? Uint8Array.from(piece, toByte) : Buffer.from(piece.replaceAll("▁", " "));
    return { bytes, endsText: false };
  }

  function lookUp(token: Token): { bytes: Uint8Array; endsText: boolean } {
    let entry = known.get(token);
    if (!entry) known.set(token, (entry = describe(token)));
    return entry;
  }

  // SentencePiece puts a space before a text. It goes to a control character instead, which joins nothing.
  const lead = kind === "gpt2" ? "" : "\u0001";
  const leadTokens = model.tokenize(lead).length;

  function tokenize(text: string): Token[] {
    const tokens = model.tokenize(lead + text, false).slice(leadTokens);
    // Markers that a GGUF types as user-defined or normal are matched even in plain text, so they are spelled out.
    return tokens.flatMap((token) => {
      const piece = pieces[token] ?? "";
      if (!lookUp(token).endsText) return token;
      return piece.length > 1 && text.includes(piece) ? [piece.slice(0, 1), piece.slice(1)].flatMap(tokenize) : [];
    });
  }

  return { tokenize, bytesOf: (token) => lookUp(token).bytes, endsText: (token) => lookUp(token).endsText };
}

export function markersOf(model: LlamaModel): Markers {
  const { infill, bos, eos, eot, shouldPrependBosToken } = model.tokens;
  const named = (text: string): Token | undefined => {
    const index = model.fileInfo.metadata.tokenizer.ggml.tokens.indexOf(text);
    return index < 0 ? undefined : index;
  };
  return {
    start: (shouldPrependBosToken ? bos : null) ?? undefined,
    blank: named("<|endoftext|>") ?? bos ?? eos ?? eot ?? 0,
    prefix: infill.prefix ?? undefined,
    suffix: infill.suffix ?? undefined,
    middle: infill.middle ?? undefined,
    repository: named(FAMILY_MARKERS.qwen.repository),
    file: named(FAMILY_MARKERS.qwen.file),
  };
}

/** Byte-level BPE stores the bytes that do not print as the characters from U+0100 on, in order. */
const UNPRINTABLE_BYTES = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte === 0xad,
);

function toByte(character: string): number {
  const code = character.charCodeAt(0);
  return UNPRINTABLE_BYTES[code - 0x100] ?? code;
}
