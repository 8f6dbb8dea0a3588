// Decides whether a draft model speaks the same tokens as the target.
import type { LlamaModel } from "node-llama-cpp";

/** The first difference that rules the pair out, or undefined. */
export function mismatchBetween(draft: LlamaModel, target: LlamaModel): string | undefined {
  if (draft.vocabularyType !== target.vocabularyType) return "they use different kinds of tokeniser";
  const draftPieces = piecesOf(draft);
  const targetPieces = piecesOf(target);
  if (Math.abs(draftPieces.length - targetPieces.length) > MAX_SIZE_DIFFERENCE) {
    return `their vocabularies have ${draftPieces.length} and ${targetPieces.length} tokens`;
  }
  const differing = draftPieces.findIndex((piece, id) => id >= FIRST_COMPARED && piece !== (targetPieces[id] ?? piece));
  if (differing >= 0) return `their vocabularies differ from token ${differing} on`;
  const start = ({ tokens }: LlamaModel): number | null => (tokens.shouldPrependBosToken ? tokens.bos : null);
  if (start(draft) !== start(target)) return "they start a prompt with different tokens";
  if (target.tokens.infill.middle !== null && draft.tokens.infill.middle !== target.tokens.infill.middle) {
    return "only the main model fills in the middle";
  }
  return undefined;
}

export function piecesOf(model: LlamaModel): readonly string[] {
  return model.fileInfo.metadata.tokenizer.ggml.tokens;
}

/** llama.cpp's own tolerances: sizes of one family are padded differently, and the first ids may be renamed. */
const MAX_SIZE_DIFFERENCE = 128;
const FIRST_COMPARED = 5;
